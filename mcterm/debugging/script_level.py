"""The level that a script's environment amounts to, if it publishes its rules and keeps to them."""

import pickle  # only what mcterm's own probe has sent
from functools import cached_property

import numpy as np

from mcterm.debugging.probe.keys import key_of
from mcterm.debugging.probe.messages import Environment, Key
from mcterm.debugging.recording import Recording
from mcterm.support.errors import InputError
from mcterm.support.text import printable
from mcterm.worlds.from_gym import blackjack_level, table_level, with_step_limit
from mcterm.worlds.gym_ids import GymId
from mcterm.worlds.level import Level
from mcterm.worlds.level_file import Overrides
from mcterm.worlds.model import END, RESTART

_MOST_STEPS_COMPARED = 20_000
_LONGEST_NAME = 70


class ScriptLevel:
    """A level, and how the script's observations and steps are found in its model."""

    def __init__(self, level: Level) -> None:
        self.level = level
        self._outcomes: dict[tuple[Key, int, float, Key, bool], list[tuple[int, int]]] = {}

    @cached_property
    def observations(self) -> list[Key]:
        """The script's observation for each of the level's."""
        model = self.level.model
        _, a_state_of_each = np.unique(model.observations, return_index=True)
        return [key_of(self.level.gym_observation(state)) for state in a_state_of_each.tolist()]

    @cached_property
    def index(self) -> dict[Key, int]:
        """The reverse of `observations`."""
        return {key: observation for observation, key in enumerate(self.observations)}

    def outcomes(
        self, seen: Key, action: int, reward: float, then: Key, ended: bool
    ) -> list[tuple[int, int]]:
        """Each state and outcome that could have looked like this step."""
        step = seen, action, reward, then, ended
        if step not in self._outcomes:
            model = self.level.model
            states = np.flatnonzero(model.observations == self.index.get(seen, -1)).tolist()
            self._outcomes[step] = [
                (state, k)
                for state in states
                for k in np.flatnonzero(model.chance[state, action]).tolist()
                if abs(model.reward[state, action, k] - reward) < 1e-6
                and self._leads_to(int(model.next[state, action, k]), then, ended)
            ]
        return self._outcomes[step]

    def _leads_to(self, state: int, then: Key, ended: bool) -> bool:
        if ended or state == END:
            return ended and state == END
        return state == RESTART or self.index.get(then) == self.level.model.observations[state]


def name_of(environment: Environment) -> str:
    if "level" in environment.rules or environment.id == environment.classes[0]:
        return printable(environment.id)
    name = printable(GymId.made_with(environment.id, environment.arguments, environment.usual_arguments))
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def level_of(recording: Recording) -> ScriptLevel:
    """Raises InputError, with the reason, if it has no model that can be trusted."""
    environment = recording.environment
    found = ScriptLevel(with_step_limit(_published_level(recording), environment.step_limit))
    if len(found.level.actions) != environment.actions or not _keeps_to(found, recording):
        raise InputError("what the script gets from it is not what its table says, as under a wrapper")
    return found


def _published_level(recording: Recording) -> Level:
    environment = recording.environment
    rules, name = environment.rules, name_of(environment)
    if "level" in rules:
        try:
            level: Level = pickle.loads(rules["level"])
        except Exception:
            raise InputError("it comes from another version of mcterm") from None
        return level
    if "BlackjackEnv" in environment.classes:
        return blackjack_level(name, rules["sab"], rules["natural"], Overrides())
    if "P" not in rules:
        raise InputError("it publishes no transition table P")
    starts = {episode.observations[0] for episode in recording.close_episodes if episode.is_whole}
    if "start" not in rules and len(starts) != 1:
        raise InputError("it starts at random but publishes no initial_state_distrib")
    start = rules["start"] if "start" in rules else starts.pop()[0]
    lake_rows = rules.get("lake_rows", ()) if "FrozenLakeEnv" in environment.classes else ()
    try:
        return table_level(name, rules["P"], start, lake_rows, "CliffWalkingEnv" in environment.classes)
    except InputError:
        raise InputError("its table P is not in Gymnasium's form") from None


def _keeps_to(found: ScriptLevel, recording: Recording) -> bool:
    """Up to each episode's end. What comes after that is the script's fault, not the environment's."""
    compared = 0
    for episode in recording.close_episodes:
        seen = episode.observations
        for step in zip(seen, episode.actions, episode.rewards, seen[1:], episode.terminated, strict=False):
            if episode.is_whole and not found.outcomes(*step):
                return False
            if step[-1]:
                break
        compared += len(episode.actions)
        if compared > _MOST_STEPS_COMPARED:
            break
    return True
