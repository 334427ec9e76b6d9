"""Stepping through a recorded episode, in either direction, with Q as it stood at each moment."""

from dataclasses import replace
from random import Random

import numpy as np

from mcterm.learning.agent import Agent
from mcterm.learning.kernel_data import WEIGHTED
from mcterm.learning.snapshot import Snapshot
from mcterm.worlds import dealing
from mcterm.worlds.blackjack import HIT
from mcterm.worlds.cards import Card


class Replay:
    """A beat is one move, one card of the dealer's, or one update.

    Monte Carlo's updates follow the last move and run backwards. Sarsa's and Q-learning's each
    follow their own move.
    """

    def __init__(self, agent: Agent) -> None:
        """Has the agent learn from one more episode, and rewinds a copy of the result."""
        self._history, self._stable_since = agent.history, agent.stable_since
        self.episode = episode = agent.record_episode()
        self._copy = Snapshot.of(agent).frozen()
        self.interleaved = episode.settings.bootstraps
        times = np.arange(len(episode))
        used = episode.usable if episode.settings.update == WEIGHTED else len(episode)
        self.order = times if self.interleaved else times[::-1][:used]
        self.cards: list[Card] = []
        self.dealer: list[Card] = []
        if episode.level.kind == "blackjack":
            self._deal()
        self.last_move = 2 * len(episode) - 1 if self.interleaved else len(episode)
        self.turn = self.last_move + max(len(self.dealer) - 1, 0)  # the beat at which the outcome is known
        self.beats = self.turn + (1 if self.interleaved else len(self.order))
        self.beat = self.beats
        self.seek(0)

    @property
    def done(self) -> bool:
        return self.beat == self.beats

    @property
    def moved(self) -> int:
        return min((self.beat + 1) // 2 if self.interleaved else self.beat, len(self.episode))

    @property
    def updated(self) -> int:
        if self.interleaved:
            return min(self.beat // 2, len(self.episode) - 1) + self.done
        return max(self.beat - self.turn, 0)

    @property
    def updating(self) -> int | None:
        """The step whose update this beat shows."""
        between = self.interleaved and 0 < self.beat < self.last_move and self.beat % 2 == 0
        return int(self.order[self.updated - 1]) if between or self.beat > self.turn else None

    @property
    def focus(self) -> int:
        """The step that this beat is about; before the first move, that one."""
        return max(self.moved - 1, 0) if self.updating is None else self.updating

    @property
    def state(self) -> int:
        """The state being updated, or else the one that the agent is in or has just left."""
        t = min(self.moved, len(self.episode) - 1) if self.updating is None else self.updating
        return int(self.episode.states[t])

    @property
    def hand(self) -> list[Card]:
        hits = self.episode.steps["action"] == HIT
        return self.cards[: len(self.cards) - int(hits[self.moved :].sum())]

    @property
    def dealer_hand(self) -> list[Card]:
        return self.dealer[: 1 + max(self.beat - self.last_move, 0)]

    def beat_of(self, t: int) -> int:
        """The beat that shows step t's update, or its move if it has none."""
        if self.interleaved:
            return min(2 * t + 2, self.beats) if t < len(self.episode) - 1 else self.beats
        back = len(self.episode) - t
        return self.turn + back if back <= len(self.order) else t + 1

    def seek(self, beat: int) -> None:
        was = self.updated
        self.beat = min(max(beat, 0), self.beats)
        forwards = self.updated >= was
        times = self.order[was : self.updated] if forwards else self.order[self.updated : was][::-1]
        times = times[self.episode.updates["applied"][times]]
        steps, updates, side = (
            self.episode.steps[times],
            self.episode.updates[times],
            ("before", "after")[forwards],
        )
        # Where a pair comes up twice, the later assignment stands.
        estimates = self._copy.estimates.reshape(-1)
        estimates["q"][steps["pair"]] = updates[side]
        estimates["visits"][steps["pair"]] = updates["visits"] - (not forwards)
        for name in ("weight", "variance"):
            estimates[name][steps["pair"]] = updates[f"{name}_{side}"]
        if not self.episode.settings.policy:
            self._copy.policy[steps["observation"]] = updates[f"best_{side}"]

    def shown(self, latest: Snapshot) -> Snapshot:
        """The agent as of this beat, with any settings changed since."""
        history, since = self._copy.history, self._copy.stable_since
        if not self.done:
            history, since = self._history, self._stable_since
        history = replace(history, marks=latest.history.marks)
        return replace(self._copy, settings=latest.settings, history=history, stable_since=since)

    def _deal(self) -> None:
        episode, random = self.episode, Random(f"{self.episode.settings.seed} {self.episode.number}")
        hits = episode.steps["action"] == HIT
        self.cards, shown = dealing.opening(int(episode.states[0]), random)
        self.cards += dealing.draws(episode.where[hits].tolist(), random)
        self.dealer = [shown]
        if not hits[-1]:
            self.dealer = dealing.dealer_hand(episode.level.spec, shown, int(episode.where[-1]), random)
