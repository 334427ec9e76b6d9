"""A script's recording as a learner, so that the screen can play it as it would an agent."""

from bisect import bisect_left

import numpy as np

from mcterm.debugging.diagnosis import Diagnosis, greedy_actions
from mcterm.debugging.probe.messages import Look
from mcterm.debugging.recording import Progress
from mcterm.debugging.script_level import ScriptLevel
from mcterm.learning.kernel_data import ESTIMATE
from mcterm.learning.resolution import resolve
from mcterm.learning.settings import Settings
from mcterm.learning.snapshot import Snapshot
from mcterm.learning.trace import Trace
from mcterm.live.script_trace import ScriptTrace, script_trace
from mcterm.support.arrays import to_masks


class ScriptLearner:
    """Only the episodes that were followed closely can be shown, so it goes from one of those to another."""

    def __init__(self, diagnosis: Diagnosis, world: ScriptLevel) -> None:
        self._world, self._episodes = world, 0
        self.adopt(diagnosis)

    def adopt(self, diagnosis: Diagnosis) -> None:
        """A later diagnosis of the same script. It keeps its place."""
        self._diagnosis, self._table = diagnosis, diagnosis.table
        self._settings = _nearest_settings(diagnosis, self._world)
        self._shown = [
            observed
            for observed in self._table.episodes
            if observed.episode.is_whole
            and self._world.index.get(observed.episode.observations[0]) is not None
        ]
        self._slots = np.array([self._table.slots_of(key) for key in self._world.observations])
        # Each of the recording's pairs as a flat index into the level's Q, or else the spare place after it.
        actions, index = self._slots.shape[1], self._world.index
        self._places = np.array(
            [
                index[key] * actions + action if key in index and 0 <= action < actions else self._slots.size
                for key, action in diagnosis.recording.pairs
            ],
            np.int64,
        )
        episodes = self._episodes
        self._rewind()
        self.go_to(episodes)

    @property
    def episodes(self) -> int:
        return self._episodes

    @property
    def last_episode(self) -> int:
        """Of those that it has so far."""
        return self._diagnosis.recording.episodes

    @property
    def next_shown(self) -> int | None:
        """The number of the next episode that it can show."""
        index = self._first_shown_after(self._episodes)
        return self._shown[index].number if index < len(self._shown) else None

    def stable_for(self, episodes: int) -> bool:
        return False

    def warm_up(self) -> None:
        """There is nothing to prepare."""

    def advance(self, last_episode: int, step_budget: int, stable_for: int = 0) -> None:
        self.go_to(last_episode)

    def go_to(self, episodes: int) -> None:
        """To just before the first episode after so many that can be shown, or else to the end."""
        if episodes < self._episodes:
            self._rewind()
        index = self._first_shown_after(episodes)
        if index < len(self._shown):
            self._play_until(self._shown[index].number - 1)
        else:
            self._play_until(self.last_episode)

    def record_episode(self) -> Trace:
        observed = self._shown[self._first_shown_after(self._episodes)]
        trace: ScriptTrace = script_trace(observed, self._diagnosis, self._world, self.snapshot())
        self._play_until(observed.number)
        return trace

    def snapshot(self) -> Snapshot:
        estimates = np.zeros(self._slots.shape, ESTIMATE)
        estimates["q"] = np.nan_to_num(self._values[self._slots])
        estimates["visits"] = estimates["weight"] = self._visits[:-1].reshape(self._slots.shape)
        policy = to_masks(greedy_actions(estimates["q"], self._table, self._world))
        progress = self._progress
        history = progress.history if progress.episodes == self._episodes else progress.history_before
        return Snapshot(self._world.level, self._settings, estimates, policy, history, None)

    def _first_shown_after(self, episodes: int) -> int:
        return bisect_left(self._shown, episodes + 1, key=lambda observed: observed.number)

    def _rewind(self) -> None:
        self._values = np.full(self._table.slot_count, self._table.default)
        self._visits = np.zeros(self._slots.size + 1, np.int64)
        self._episodes = self._done = 0  # the second counts close episodes
        self._is_begun = False  # whether the start of the next close episode has been taken in
        self._progress = self._diagnosis.recording.progress[0]

    def _play_until(self, episodes: int) -> None:
        """That must be where a close episode begins or ends, or the end of the recording."""
        recording = self._diagnosis.recording
        while self._done < len(recording.close_episodes):
            episode = recording.close_episodes[self._done]
            looks = self._table.log.looks.get(episode.number, [])
            own_visits = [recording.pairs.get(pair, 0) for pair in episode.pairs]
            if episode.number <= episodes + 1 and not self._is_begun:
                self._take_in(looks[:1], recording.progress[self._done])
                np.subtract.at(self._visits, self._places[own_visits], 1)
                self._is_begun = True
            if episode.number > episodes:
                break
            self._take_in(looks[1:], None)
            np.add.at(self._visits, self._places[own_visits], 1)
            self._done, self._is_begun = self._done + 1, False
        if episodes == self.last_episode and not self._is_begun:
            self._take_in([self._table.log.last_look], recording.progress_now())
            self._is_begun = True
        self._episodes = episodes

    def _take_in(self, looks: list[Look], progress: Progress | None) -> None:
        for _, slots, values in looks:
            self._values[slots] = np.nan_to_num(values, nan=self._table.default)
        if progress:
            np.add.at(self._visits, self._places[progress.pair_numbers], progress.pair_counts)
            self._progress = progress


def _nearest_settings(diagnosis: Diagnosis, world: ScriptLevel) -> Settings:
    """What the exact targets, the chances and the pseudocode are shown for."""
    nearest = diagnosis.settings() | {"episodes": diagnosis.recording.episodes, "seed": 0}
    if not nearest["method"]:
        is_stepwise = any(observed.changes_before_its_end for observed in diagnosis.table.episodes)
        nearest["method"] = "q-learning" if is_stepwise else "on-policy"
    return resolve(world.level.with_agent_settings({}), nearest)
