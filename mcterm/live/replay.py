"""Stepping through a trace, in either direction, with Q as it stood at each moment."""

from bisect import bisect_right
from dataclasses import replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from mcterm.learning.kernel_data import ESTIMATE
from mcterm.learning.methods import Job
from mcterm.learning.snapshot import Snapshot
from mcterm.learning.state import copy_estimates
from mcterm.learning.trace import Move, Trace, Update
from mcterm.live.tween import Tween
from mcterm.support.arrays import Ints, Records
from mcterm.worlds.model import MISHAPS


class Replay:
    """A beat is one event of the trace, or one of the level's closing beats, such as a dealer's card.

    At beat n, the first n have happened.
    """

    def __init__(self, before: Snapshot, trace: Trace) -> None:
        self.trace, self._before = trace, before
        events = trace.events
        self.last_move = max(index for index, event in enumerate(events, 1) if isinstance(event, Move))
        closing = trace.level.closing_beats(trace.outcomes, trace.scene_seed)
        self.outcome_beat = self.last_move + closing  # from which it is known how the episode ended
        self._events: list[Move | Update | None] = [*events]
        self._events[self.last_move : self.last_move] = [None] * closing
        self.beats = len(self._events)
        self._moves_by = [0, *accumulate(isinstance(event, Move) for event in self._events)]
        self._updates_by = [0, *accumulate(isinstance(event, Update) for event in self._events)]
        self._change_beats = [
            beat for beat, event in enumerate(self._events, 1) if isinstance(event, Update) and event.change
        ]
        self.beat = 0
        self.tween = Tween()  # of the last move, or the last card
        self._tables = 0, before  # as they stood after so many updates

    def seek(self, beat: int) -> None:
        """Go there at once."""
        self.beat = min(max(beat, 0), self.beats)
        self.tween.finish()

    def play_to(self, beat: int) -> bool:
        """Go on to there. Returns whether that shows something move, for which `tween` should be started."""
        before = self.moved, self.closing_beats_shown
        self.beat = min(beat, self.beats)
        return (self.moved, self.closing_beats_shown) != before

    @property
    def shows_a_mishap(self) -> bool:
        """Whether the last move was a fall or a crash."""
        return self.moved > 0 and self.trace.event(self.moved - 1) in MISHAPS

    @property
    def done(self) -> bool:
        return self.beat == self.beats

    @property
    def moved(self) -> int:
        """How many moves have been made."""
        return self._moves_by[self.beat]

    @property
    def updated(self) -> int:
        """How many updates have been made."""
        return self._updates_by[self.beat]

    @property
    def changes_made(self) -> int:
        """How many of those were not skipped."""
        return bisect_right(self._change_beats, self.beat)

    @property
    def first_update(self) -> int:
        """Its beat, or the last if there is none."""
        return min(bisect_right(self._updates_by, 0), self.beats)

    @property
    def next_change(self) -> int:
        """The beat of the next update that is not skipped, or else the last beat."""
        made = self.changes_made
        return self._change_beats[made] if made < len(self._change_beats) else self.beats

    @property
    def update(self) -> Update | None:
        """The one that this beat shows."""
        event = self._events[self.beat - 1] if self.beat else None
        return event if isinstance(event, Update) else None

    @property
    def focus(self) -> int:
        """The move that this beat is about; before the first move, that one."""
        return self.update.t if self.update else max(self.moved - 1, 0)

    @property
    def state(self) -> int:
        """The state being updated, or else the one that the agent is in or has just left."""
        moves = self.trace.moves
        return moves[self.update.t if self.update else min(self.moved, len(moves) - 1)].state

    @property
    def closing_beats_shown(self) -> int:
        return min(max(self.beat, self.last_move), self.outcome_beat) - self.last_move

    @property
    def beats_per_move(self) -> int:
        """Up to the last move, where updates may come between the moves."""
        return round(self.last_move / len(self.trace.moves))

    @property
    def job(self) -> Job:
        """The furthest line of the pseudocode that this beat gets to."""
        if not self.update:
            return Job.PLAY
        if not self.update.change:
            return Job.VISIT
        return Job.IMPROVE if self.update.changed_best_action else Job.UPDATE

    def update_of(self, t: int) -> Update | None:
        """The latest of move t's updates that has been made by now."""
        made = [update for beat, update in self._updates_by_move.get(t, ()) if beat <= self.beat]
        return made[-1] if made else None

    def beat_of(self, t: int) -> int:
        """The beat that shows move t's first update, or the move itself if it has none."""
        updates = self._updates_by_move.get(t)
        return updates[0][0] if updates else self._moves_by.index(t + 1)

    def shown(self, latest: Snapshot) -> Snapshot:
        """The learner as of this beat, with any settings changed since."""
        if self.done:
            return latest
        history = replace(self._before.history, marks=latest.history.marks)
        return replace(self._tables_now(), settings=latest.settings, history=history)

    @cached_property
    def _updates_by_move(self) -> dict[int, list[tuple[int, Update]]]:
        """Each with its beat."""
        updates: dict[int, list[tuple[int, Update]]] = {}
        for beat, event in enumerate(self._events, 1):
            if isinstance(event, Update):
                updates.setdefault(event.t, []).append((beat, event))
        return updates

    def _tables_now(self) -> Snapshot:
        """A large level's tables are slow to copy, so that is done only when an update has changed them."""
        if self._tables[0] != self.updated:
            indexes, observations, actions, estimates, policies = self._changes
            made = slice(int(np.searchsorted(indexes, self.updated)))
            table, policy = copy_estimates(self._before.estimates), self._before.policy.copy()
            # Where a place comes up twice, the later assignment stands.
            table[observations[made], actions[made]] = estimates[made]
            policy[observations[made]] = policies[made]
            self._tables = self.updated, replace(self._before, estimates=table, policy=policy)
        return self._tables[1]

    @cached_property
    def _changes(self) -> tuple[Ints, Ints, Ints, Records, Ints]:
        """For each update that changed Q: its index, observation, action, new estimate and new policy."""
        trace = self.trace
        made = [(index, trace.moves[u.t], u.change) for index, u in enumerate(trace.updates) if u.change]
        states = np.array([move.state for _, move, _ in made], np.int64)
        return (
            np.array([index for index, _, _ in made], np.int64),
            trace.level.model.observations[states],
            np.array([move.action for _, move, _ in made], np.int64),
            np.array([change.after for _, _, change in made], ESTIMATE),
            np.array([change.policy_after for _, _, change in made], np.int64),
        )
