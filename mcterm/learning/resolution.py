"""From a level and what the user chose, to settings.

Starting, changing a setting in mid-run, editing the map, a duel and a comparison all come through
`_resolve`, so they cannot disagree. docs/methods.md gives the order of precedence.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from mcterm.learning.defaults import default_method, default_settings
from mcterm.learning.level_settings import level_settings
from mcterm.learning.methods import METHODS, Method, Need
from mcterm.learning.settings import NAMES, Settings, check_applicable, check_together, parse_all, shown
from mcterm.support.errors import SettingError
from mcterm.worlds.level import Level

Choices = Mapping[str, Any]  # settings by name, in any form that `settings.parse` accepts
FIXED_ONCE_BEGUN = ("seed", "initial_q", "policy")


class Task(NamedTuple):
    """What a run is for."""

    method: Method
    predicting: bool  # a fixed policy, as against improving its own


def new_seed() -> int:
    return int.from_bytes(os.urandom(4)) % 1_000_000


def resolve(level: Level, choices: Choices) -> Settings:
    """The settings of a new run."""
    return resolve_variations(level, choices, [{}])[0]


def resolve_variations(level: Level, shared: Choices, variations: Sequence[Choices]) -> list[Settings]:
    """The settings of new runs that are to be compared. They differ as named, and in what methods need."""
    seed = new_seed()
    choices = [parse_all({**shared, **variation}) for variation in variations]
    methods = [_task(level, each).method.name for each in choices]
    runs = [_resolve(level, each, seed, methods) for each in choices]
    for each, settings in zip(choices, runs, strict=True):
        check_applicable(each, runs)
        _check(level, settings)
    return runs


def revise(level: Level, settings: Settings, changes: Choices, episodes_done: int) -> Settings:
    """The settings of a run after changes in the middle of it."""
    return revise_variations(level, settings, changes, [{}], episodes_done)[0]


def revise_variations(
    level: Level, settings: Settings, shared: Choices, variations: Sequence[Choices], episodes_done: int
) -> list[Settings]:
    """The settings of copies of a run that go on in different ways, to be compared."""
    choices = [parse_all({**shared, **variation}) for variation in variations]
    methods = [asked.get("method", settings.method) for asked in choices]
    runs = []
    for asked in choices:
        _check_changeable(settings, asked)
        revised = _moved(settings, _as_new(level, settings), _as_new(level, settings, asked, methods), asked)
        epsilon = revised.epsilon.beginning_at(episodes_done)
        if epsilon.typed == settings.epsilon.typed:  # repeating a run's own flag restarts no schedule
            epsilon = settings.epsilon
        runs.append(replace(revised, epsilon=epsilon))
    for asked in choices:
        check_applicable(asked, runs)
    return runs


def rival_settings(level: Level, settings: Settings, changes: Choices) -> Settings:
    """The settings of a run to compare with this one. It differs as named, and in what its method needs."""
    asked = parse_all(changes)
    after = _as_new(level, settings, asked, compared=[settings.method])
    rival = _moved(settings, _as_new(level, settings), after, asked)
    check_applicable(asked, [rival])
    return rival


def adapt(settings: Settings, old_level: Level, new_level: Level) -> Settings:
    """The settings of a run that goes on in an edited level, whose size may call for another cap."""
    return _moved(settings, _as_new(old_level, settings), _as_new(new_level, settings), {})


def differences(runs: Sequence[Settings]) -> list[dict[str, Any]]:
    """For each run, its settings that are not the same in every run that has them."""
    tables = [run.in_use() for run in runs]
    unequal = [name for name in NAMES if len({table[name] for table in tables if name in table}) > 1]
    return [{name: table[name] for name in unequal if name in table} for table in tables]


def _as_new(
    level: Level, settings: Settings, asked: Choices | None = None, compared: Sequence[str] = ()
) -> Settings:
    """What a new run would get from this run's method, policy and choices, with `asked` added."""
    identity = parse_all({"method": settings.method, "policy": settings.policy})
    return _resolve(level, {**settings.choices, **identity, **(asked or {})}, settings.seed, compared)


def _moved(settings: Settings, before: Settings, after: Settings, asked: Choices) -> Settings:
    """`settings`, with whatever is asked for and whatever differs between `before` and `after`.

    The rest stays, even where today's defaults say otherwise, as they may for a run from an old save.
    """
    differing = {name for name in NAMES if getattr(after, name) != getattr(before, name)}
    names = asked.keys() | (differing - {"seed", "policy"})  # those two are what makes it this run
    moved = replace(
        settings,
        **{name: getattr(after, name) for name in names},
        choices={**settings.choices, **asked},
        notes=tuple(note for note in after.notes if note not in before.notes),
    )
    check_together(moved)
    return moved


def _resolve(level: Level, choices: Choices, spare_seed: int, compared: Sequence[str]) -> Settings:
    """Each layer outranks the one before: defaults, needs, [agent], [agent.METHOD] and `choices`."""
    task, defaults = _task(level, choices), default_settings(level)
    method = task.method
    needs = method.needs(level, task.predicting, defaults)
    from_level, notes = _from_level(level, task, needs, compared or [method.name])

    values: dict[str, Any] = {"seed": spare_seed, "policy": None}
    values |= parse_all(defaults | {name: need.value for name, need in needs.items()})
    values |= {**from_level, **choices, "method": method.name}
    values |= {name: defaults[name] for name in method.unused_settings}
    still_true = dict.fromkeys(note for name, note in notes.items() if name not in choices)
    return Settings(**values, choices=dict(choices), notes=tuple(still_true))


def _from_level(
    level: Level, task: Task, needs: dict[str, Need], compared: Sequence[str]
) -> tuple[dict[str, Any], dict[str, str]]:
    """The level's values that apply; and by setting, why any others do not.

    `compared` names the methods of runs that must be alike. Only what their own tables agree on is used.
    """
    written, method = level_settings(level), task.method.name
    agreed = _agreed([written.own(name) for name in compared])
    table_method = method if method in compared else compared[0]
    tables = (written.common, _task(level, {})), (agreed, _task(level, {"method": table_method}))
    values, notes = {}, {}
    for table, written_for in tables:
        for name, value in table.items():
            if reason := _objection(name, value, task, written_for, needs):
                notes[name] = f"The level's {name} = {shown(value)} is set aside: {reason}."
            else:
                values[name] = value
                notes.pop(name, None)
    for name, value in written.own(method).items():
        if agreed.get(name) != value:
            notes[name] = (
                f"The level's [agent.{method}] is set aside for a like comparison: alone, it may do better."
            )
    return values, notes


def _task(level: Level, choices: Choices) -> Task:
    written = level_settings(level)
    named = {**written.common, **choices}
    method = named.get("method") or default_method(level, predicting="policy" in named)
    return Task(METHODS[method], predicting="policy" in named or "policy" in written.own(method))


def _agreed(tables: list[dict[str, Any]]) -> dict[str, Any]:
    return {name: value for name, value in tables[0].items() if all(t.get(name) == value for t in tables)}


def _objection(name: str, value: Any, task: Task, written_for: Task, needs: dict[str, Need]) -> str | None:
    """Why a level's value cannot be used for this task, if it was written for another and cannot."""
    if task == written_for:
        return None
    if name in needs:
        return None if needs[name].accepts(value) else needs[name].reason
    explored_otherwise = written_for.method.starts_anywhere or written_for.predicting
    if name == "epsilon" and explored_otherwise and value.is_zero:
        return f"{task.method.name} has no other way to explore"
    return None


def _check(level: Level, settings: Settings) -> None:
    """`check_together`, with the file's line if the level wrote the setting that is at fault."""
    try:
        check_together(settings)
    except SettingError as error:
        written, key = level_settings(level), error.name
        if key in settings.choices:
            raise
        if key in written.own(settings.method):
            key = f"{settings.method.replace('-', '_')}.{key}"
        raise level.spec.origin.key_error(f"agent.{key}", str(error)) from None


def _check_changeable(settings: Settings, asked: Choices) -> None:
    for name in FIXED_ONCE_BEGUN:
        if name in asked and asked[name] != getattr(settings, name):
            raise SettingError(
                name, "it is fixed once a run has begun. Start again from the level to change it."
            )
