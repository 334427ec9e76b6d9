"""Choosing a table's layout by where its values sit, and putting its entries in the level's order."""

from collections.abc import Iterator
from math import prod

import numpy as np

from mcterm.analysis.table import Holds, Table
from mcterm.formats.table_entries import Entries
from mcterm.formats.table_meaning import Meaning
from mcterm.formats.table_names import not_an_action
from mcterm.formats.table_placements import Placement
from mcterm.learning.policies import normalized
from mcterm.support.arrays import Bools, Floats, best_of
from mcterm.support.errors import InputError, SettingError
from mcterm.support.text import plural, quoted
from mcterm.worlds.layouts import ABSENT
from mcterm.worlds.level import Level

# Where 0 is an action as well as a blank, a few entries may fall on walls and holes by chance.
_LEAST_STRAYS_AMONG_ACTIONS = 8


def laid_out(
    level: Level, entries: Entries, meaning: Meaning, order: list[str] | None, layout: str | None
) -> Table:
    """`order` is None if nobody has said what the columns are, and `layout` if nobody has chosen one."""
    placements = _allowed(entries.placements, layout)
    strays = [_stray_count(level, meaning, placement) for placement in placements]
    best = int(np.argmin(strays))
    least = _LEAST_STRAYS_AMONG_ACTIONS if meaning.zero_is_action else 1
    if strays[0] < least or 10 * strays[best] > strays[0]:
        best = 0
    chosen, columns = placements[best], order or level.actions
    numbers, given = _in_level_order(level, meaning, chosen, columns)
    _check(level, meaning, chosen, numbers, given)

    warnings = [meaning.doubt] if meaning.doubt else []
    if best:
        warnings.append(
            f"Its states were read as {_axes(chosen)}, because {_axes(placements[0])} puts "
            f"{_entries(strays[0])} in states that cannot occur. To insist, add --layout {placements[0].name}"
        )
    if strays[best] and meaning.holds is not Holds.POLICY:
        warnings.append(
            f"It has values for {plural(strays[best], 'state')} in which no agent can act, and those were "
            "ignored. Unless they are its initial values, it may be for another level or layout."
        )
    left_out = _left_to_rule(level, meaning, chosen)
    given &= ~left_out
    warnings += _doubts_about_gaps(level, meaning, chosen, given, left_out)

    def as_graded(placement: Placement) -> Floats:
        placed = _in_level_order(level, meaning, placement, columns)[0]
        if meaning.holds is Holds.VALUES:
            return placed[:, 0]
        return _policy(level, meaning, placed, _left_to_rule(level, meaning, placement))

    others = [each for each, count in zip(placements, strays, strict=True) if count < strays[best] + least]
    return Table(
        holds=meaning.holds,
        q=_q(level, numbers) if meaning.holds is Holds.Q else None,
        v=numbers[:, 0] if meaning.holds is Holds.VALUES else None,
        policy=None if meaning.holds is Holds.VALUES else _policy(level, meaning, numbers, left_out),
        given=given,
        reading="; ".join(_reading(level, entries, meaning, chosen, columns, bool(left_out.any()))),
        warnings=warnings,
        order=columns,
        order_is_known=order is not None,
        layout=chosen.name,
        other_layouts=[(each.name, as_graded(each)) for each in others if each is not chosen],
    )


def _allowed(placements: list[Placement], layout: str | None) -> list[Placement]:
    if layout is None:
        return placements
    for placement in placements:
        if placement.name == str(layout).lower().replace(" ", ""):
            return [placement]
    names = " or ".join(dict.fromkeys(placement.name for placement in placements[:6]))
    raise SettingError("layout", f"the layout {quoted(layout)} does not fit it. Try {names}.")


def _stray_count(level: Level, meaning: Meaning, placement: Placement) -> int:
    """How many entries are filled in though no agent could act there, as in a wall or on a sum of 30."""
    stray = meaning.filled.copy()
    used = placement.entry_of[level.can_act_in]
    stray[used[used != ABSENT]] = False
    return int(stray.sum())


def _in_level_order(
    level: Level, meaning: Meaning, placement: Placement, columns: list[str]
) -> tuple[Floats, Bools]:
    """Each observation's numbers, which are 0 if it has none, and whether it has any."""
    entry_of = placement.entry_of
    given = (entry_of != ABSENT) & meaning.given[entry_of]
    numbers = np.where(given[:, None], meaning.numbers[entry_of], 0.0)
    if meaning.holds is not Holds.VALUES:
        numbers = numbers[:, [columns.index(name) for name in level.actions]]
    return numbers, given


def _check(level: Level, meaning: Meaning, placement: Placement, numbers: Floats, given: Bools) -> None:
    legal, reachable = level.model.legal, level.model.reachable_observations
    if meaning.unknown_words:
        unknown = reachable & np.isin(placement.entry_of, list(meaning.unknown_words))
        if unknown.any():
            first = int(unknown.argmax())
            word = meaning.unknown_words[int(placement.entry_of[first])]
            raise InputError(not_an_action(level, word, f" at {level.state_name(first)}"))
    if not (given & reachable).any():
        raise InputError(f"it has nothing for any state that can occur in {level.name}.")
    if meaning.holds is Holds.Q:
        faulty, problem = np.isnan(numbers) & legal, "NaN, null or an empty cell"
    elif meaning.holds is Holds.POLICY:
        faulty, problem = (numbers > 0) & ~legal, "an action that is not legal"
        faulty[((numbers > 0) & legal).any(axis=1)] = False  # the legal ones share its probability
    else:
        return
    if (broken := faulty.any(axis=1) & reachable).any():
        raise InputError(f"it has {problem} at {level.state_name(int(broken.argmax()))}.")


def _left_to_rule(level: Level, meaning: Meaning, placement: Placement) -> Bools:
    """The states with an obvious action, if the table has left every one of them out or blank."""
    entry_of, obvious = placement.entry_of, level.obvious_actions
    filled = (entry_of != ABSENT) & meaning.filled[entry_of]
    if obvious is None or filled[obvious.observations].any():
        return np.zeros(len(entry_of), bool)
    present = ((entry_of != ABSENT) & meaning.given[entry_of])[obvious.observations].any()
    is_even_on_purpose = meaning.holds is Holds.POLICY and not meaning.zero_is_action
    if present and (is_even_on_purpose or not filled.any()):
        return np.zeros(len(entry_of), bool)
    return obvious.observations


def _doubts_about_gaps(
    level: Level, meaning: Meaning, placement: Placement, given: Bools, left_out: Bools
) -> Iterator[str]:
    if missing := int((level.model.reachable_observations & ~given & ~left_out).sum()):
        outcome = "the error leaves them out" if meaning.holds is Holds.VALUES else "every action ties there"
        yield f"{plural(missing, 'state')} not in the table: {outcome}."
    if level.obvious_actions and meaning.zero_is_action and (placement.entry_of[left_out] != ABSENT).any():
        yield (
            f"It has only 0 in the states where {level.obvious_actions.rule}. "
            "That was taken as never filled in, and not as an action."
        )


def _q(level: Level, numbers: Floats) -> Floats:
    lowest = np.finfo(float).min  # a legal action at −∞ must still outrank an illegal one
    return np.where(level.model.legal, np.nan_to_num(numbers, nan=0, neginf=lowest), -np.inf)


def _policy(level: Level, meaning: Meaning, numbers: Floats, left_out: Bools) -> Floats:
    weights = best_of(_q(level, numbers)) if meaning.holds is Holds.Q else numbers
    policy = normalized(weights, level.model.legal)
    if level.obvious_actions:
        policy[left_out] = np.arange(len(level.actions)) == level.obvious_actions.action
    return policy


def _reading(
    level: Level, entries: Entries, meaning: Meaning, placement: Placement, columns: list[str], by_rule: bool
) -> Iterator[str]:
    yield f"{meaning.title}, {entries.form}"
    layout = placement.layout
    if layout and len(layout.axes) > 1 and entries.is_flat:
        strides = [prod(layout.shape[place + 1 :]) for place in range(len(layout.axes))]
        names = [f"({axis.name})" if "-" in axis.name else axis.name for axis in layout.axes]
        terms = [
            name if stride == 1 else f"{stride}·{name}" for name, stride in zip(names, strides, strict=True)
        ]
        yield "state = " + " + ".join(terms)
    elif layout and len(layout.axes) > 1:
        yield f"states by {_axes(placement)}"
    elif layout:
        yield "states in the level's own order"
    if meaning.holds is not Holds.VALUES and not meaning.names_actions:
        yield "actions " + ", ".join(columns)
    if by_rule and level.obvious_actions:
        yield level.obvious_actions.rule


def _axes(placement: Placement) -> str:
    return "[" + placement.name.replace(",", ", ") + "]"


def _entries(count: int) -> str:
    return "1 entry" if count == 1 else f"{count:,} entries"
