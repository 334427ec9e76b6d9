"""Reading a challenge: a level file with a [challenge] section. docs/challenges.md gives the format."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from mcterm.game.campaign.challenge import MOST_STARS, Challenge
from mcterm.game.campaign.measures import MEASURES, Goal
from mcterm.learning.level_settings import level_gamma
from mcterm.learning.resolution import resolve
from mcterm.learning.settings import parse
from mcterm.support import limits
from mcterm.support.errors import InputError, SettingError, nearest
from mcterm.support.files import read_text
from mcterm.support.text import printable
from mcterm.worlds.header_fields import CHANCE, REWARD, SECTION, TEXT, Field, one_of, whole_numbers
from mcterm.worlds.level import Level
from mcterm.worlds.level_file import challenge_section, level_from_text

TUNABLE = ("epsilon", "alpha", "gamma", "method", "visits", "sampling", "initial_q", "max_steps")
_USUAL_AGENTS = 40
_USUAL_SHARES = (0.7, 0.85, 0.95)  # of the agents, for each star
_WORDS = {"type": TEXT, "brief": TEXT, "hint": TEXT, "why": TEXT}
_CROWD = {
    "measure": one_of(*MEASURES),
    "goal": REWARD,
    "judged_gamma": CHANCE,
    "reach": TEXT,
    "avoid": TEXT,
    "agents": Field(
        lambda value: type(value) is int and 1 <= value <= limits.CROWD,
        f"a whole number from 1 to {limits.CROWD}",
    ),
    "stars": whole_numbers("three counts of agents, such as [28, 34, 38]"),
}
_NAMES = Field(
    lambda value: isinstance(value, list) and bool(value) and all(isinstance(name, str) for name in value),
    'a list of settings, such as ["epsilon"]',
)


class _Section:
    """The [challenge] section, and its level."""

    def __init__(self, values: dict[str, Any], level: Level) -> None:
        self.values, self.level = values, level

    def error(self, key: str, problem: str) -> InputError:
        return self.level.spec.origin.key_error(f"challenge.{key}", problem)

    def check(self, fields: Mapping[str, Field], type_name: str) -> None:
        for key, value in self.values.items():
            if key not in fields:
                raise self.error(key, f"a {type_name} challenge has no {key}. {nearest(key, fields)}")
            self.checked(key, fields[key], value)

    def checked(self, key: str, field: Field, value: Any) -> Any:
        try:
            self.values[key] = field.checked(key, value)
        except InputError as error:
            raise self.error(key, str(error)) from None
        return self.values[key]

    def required(self, key: str, example: str) -> Any:
        if key not in self.values:
            raise self.error(key, f"[challenge] needs a line such as {key} = {example}")
        return self.values[key]

    def symbols(self, key: str, known: set[str]) -> str:
        """Characters of the map."""
        text = str(self.values.get(key, "")).replace(" ", "")
        for symbol in text:
            if symbol not in known:
                raise self.error(
                    key, f"{symbol!r} is not one of this level's tiles: {' '.join(sorted(known))}"
                )
        return text


def _with_crowd(challenge: Challenge, section: _Section) -> Challenge:
    values, level = section.values, section.level
    agents = values.get("agents", _USUAL_AGENTS)
    stars = values.get("stars", tuple(max(round(share * agents), 1) for share in _USUAL_SHARES))
    if len(stars) != MOST_STARS or sorted(stars) != list(stars) or not 1 <= stars[0] <= stars[-1] <= agents:
        raise section.error("stars", f"stars must be three counts from 1 to {agents}, the least first.")
    _check_size(section, agents)

    measure = MEASURES[values.get("measure", "chance" if "reach" in values else "value")]
    reach, avoid = (section.symbols(key, level.spec.symbols_used) for key in ("reach", "avoid"))
    if measure.is_a_share:
        section.required("reach", '"G"')
        section.checked("goal", CHANCE, section.required("goal", "0.9"))
        if not reach or any(level.spec.legend[symbol].role not in ("goal", "pit") for symbol in reach):
            raise section.error("reach", "reach must name tiles that end an episode.")
    elif reach or avoid:
        raise section.error("measure", 'reach and avoid go with measure = "chance".')
    threshold, gamma = section.required("goal", "-15"), values.get("judged_gamma", level_gamma(level))
    goal = Goal(measure, float(threshold), float(gamma), reach, avoid)
    return replace(challenge, goal=goal, agents=agents, stars=stars)


def _check_size(section: _Section, agents: int) -> None:
    level, origin = section.level, section.level.spec.origin
    if "episodes" not in level.spec.agent:
        raise origin.key_error("agent", "a challenge needs its budget: add episodes = 1000 under [agent].")
    episodes = resolve(level, {}).episodes
    if not 0 < agents * episodes <= limits.CROWD_EPISODES:
        problem = f"agents × episodes must be from 1 to {limits.CROWD_EPISODES:,}."
        raise origin.key_error("agent.episodes", problem)
    if level.model.state_count > limits.CHALLENGE_STATES:
        raise section.error("", f"a challenge's level may have {limits.CHALLENGE_STATES:,} states at most.")


def _read_tune(challenge: Challenge, section: _Section) -> Challenge:
    typed = section.required("may_change", '["epsilon"]')
    names = tuple(dict.fromkeys(name.strip().lower().replace("-", "_") for name in typed))
    if len(names) > limits.TUNED_SETTINGS:
        raise section.error("may_change", f"at most {limits.TUNED_SETTINGS} settings fit on the screen.")
    in_use = resolve(section.level, {}).in_use()
    for name in names:
        if name not in TUNABLE:
            raise section.error("may_change", f"{printable(name)} cannot be tuned. {nearest(name, TUNABLE)}")
        if name not in in_use and "method" not in names:
            raise section.error("may_change", f"this level's method has no use for {name}.")
    choices = {}
    for name, values in section.values.get("choices", {}).items():
        key = f"choices.{name}"
        if name not in names:
            raise section.error(key, f"{printable(name)} has choices, but is not in may_change.")
        if not isinstance(values, list) or len(values) < 2:
            raise section.error(key, f"{name} must be a list of two values or more.")
        try:
            for value in values:
                parse(name, value)
        except SettingError as error:
            raise section.error(key, str(error)) from None
        choices[name] = tuple(values)
    return replace(_with_crowd(challenge, section), may_change=names, choices=choices)


def _read_build(challenge: Challenge, section: _Section) -> Challenge:
    _require_grid(section)
    section.required("place", '"##"')
    if not (pieces := section.symbols("place", set(section.level.spec.legend))):
        raise section.error("place", "place must have a character for each tile that may be placed.")
    return replace(_with_crowd(challenge, section), pieces=pieces)


def _read_walk(challenge: Challenge, section: _Section) -> Challenge:
    """A lesson or a blind challenge, which the player walks with the arrow keys."""
    _require_grid(section)
    level = section.level
    assert level.board
    if len(level.actions) != 4 or level.has_fog or max(level.board.terrain.tiles.shape) > limits.WALKED_SIDE:
        side = limits.WALKED_SIDE
        raise section.error("type", f"it needs a map of at most {side}×{side}, with four moves and no fog.")
    return challenge


def _read_blind(challenge: Challenge, section: _Section) -> Challenge:
    if not 0 < resolve(section.level, {}).episodes <= limits.BLIND_EPISODES:
        problem = f"a person plays these: under [agent], give episodes from 1 to {limits.BLIND_EPISODES}."
        raise section.level.spec.origin.key_error("agent.episodes", problem)
    return _read_walk(challenge, section)


def _require_grid(section: _Section) -> None:
    if not section.level.has_map:
        raise section.error("type", f"a {section.values['type']} challenge needs a level with a map.")


class ChallengeType(NamedTuple):
    fields: Mapping[str, Field]  # beyond the words that every challenge has
    read: Callable[[Challenge, _Section], Challenge]
    task: str  # what the player does, in a few words


TYPES = {
    "lesson": ChallengeType({}, _read_walk, "walk it, and work out the returns"),
    "tune": ChallengeType(
        {**_CROWD, "may_change": _NAMES, "choices": SECTION}, _read_tune, "choose settings"
    ),
    "build": ChallengeType({**_CROWD, "place": TEXT}, _read_build, "place a few tiles"),
    "blind": ChallengeType({}, _read_blind, "be the agent, and see nothing"),
}


def challenge_from_file(path: Path, name: str) -> Challenge:
    return challenge_from_text(read_text(path, limits.LEVEL_FILE_BYTES), name, path.stem)


def challenge_from_text(text: str, name: str = "challenge", title: str = "challenge") -> Challenge:
    level, values = level_from_text(text, name, title), challenge_section(text, name)
    if values is None:
        raise level.spec.origin.error("this is a level with no [challenge] section. mcterm play opens it.")
    section = _Section(values, level)
    resolve(level, {})  # refuses a mistake under [agent]
    type_name = section.checked("type", one_of(*TYPES), section.required("type", '"tune"'))
    section.check({**_WORDS, **TYPES[type_name].fields}, type_name)
    section.required("brief", '"Get them to the goal."')
    brief, hint, why = (printable(" ".join(values.get(key, "").split())) for key in ("brief", "hint", "why"))
    return TYPES[type_name].read(Challenge(name, level, type_name, brief, hint, why), section)
