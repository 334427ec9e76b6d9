"""A run being watched: one learner, or two side by side. The screen reads it, and passes keys on to it."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from mcterm.learning.agent import Agent, require_agent
from mcterm.learning.history import is_stable
from mcterm.learning.learner import Learner
from mcterm.learning.snapshot import Snapshot
from mcterm.live.autosave import Autosaver
from mcterm.live.evaluation_worker import EvaluationWorker
from mcterm.live.pace import Pace
from mcterm.live.replay import Replay
from mcterm.live.trainer import Trainer
from mcterm.support import limits


class Session:
    """It gives out snapshots and copies, and never a learner that its thread may be training."""

    def __init__(
        self, learners: Sequence[Learner], episodes: int | None = None, until_stable: int | None = None
    ) -> None:
        """With `episodes` or `until_stable`, it pauses where `train` would stop."""
        self._trainer = Trainer(learners)
        self.autosaver = Autosaver(self._trainer)
        self.snapshots = self.latest  # as they are to be shown, which in a replay is behind `latest`
        self.evaluation_workers = [EvaluationWorker(snapshot) for snapshot in self.snapshots]
        self.replays: list[Replay] = []
        self.paused = self.turbo = False
        self.news = ""  # why it paused itself
        self.level_path: Path | None = None  # where the editor last saved its level
        self.pace = Pace(self.latest[0])
        self._limits = episodes, until_stable
        self._set_limits()
        self._beats_due = 0.0  # at a speed too high to show updates, a beat is a step
        self._rest_seconds = 0.0
        self._caught_up = False  # whether it has just learned what was due unseen
        self._once_ready: list[Callable[[], None]] = []
        self._showing: tuple[object, ...] = ()

    @property
    def latest(self) -> tuple[Snapshot, ...]:
        return self._trainer.snapshots

    @property
    def ready(self) -> bool:
        """Whether the learners have warmed up."""
        return self._trainer.ready

    @property
    def busy(self) -> bool:
        """Whether episodes are being learned unseen."""
        return self._trainer.busy

    def tick(self, seconds: float) -> bool:
        """Let time pass. Returns whether there is anything new to show."""
        self._trainer.start()
        self._trainer.check()
        if self.ready and not self._trainer.is_held:
            while self._once_ready:
                self._once_ready.pop(0)()
            if not self.paused:
                self._run(seconds)
        return self.refresh()

    def refresh(self) -> bool:
        """Bring `snapshots` up to date. Returns whether they changed."""
        latest = self.latest
        showing = (*latest, *((replay, replay.beat) for replay in self.replays))
        if showing == self._showing:
            return False
        self._showing, self.snapshots = showing, latest
        if self.replays:
            self.snapshots = tuple(
                replay.shown(now) for replay, now in zip(self.replays, latest, strict=True)
            )
        for worker, snapshot in zip(self.evaluation_workers, self.snapshots, strict=True):
            worker.offer(snapshot)
        return True

    def pause(self, paused: bool = True) -> None:
        self.paused = paused
        if paused:
            self.halt()

    def halt(self) -> None:
        """Stop learning until the next tick."""
        self._trainer.halt()
        if self.replays and self.replays[0].trace.number != self._trainer.episodes:
            self.replays = []

    def set_turbo(self, turbo: bool) -> None:
        self.halt()
        self._beats_due = 0.0
        self.turbo = turbo
        if turbo:
            self.paused = False

    def step(self, beats: int = 1) -> None:
        """So many beats forwards or back. Past the end lies the next episode."""
        self.pause()
        if not self.ready:
            self._once_ready.append(lambda: self.step(beats))
            return
        if beats > 0 and all(replay.done for replay in self.replays):
            self._record()
        for replay in self.replays:
            replay.seek(replay.beat + beats)

    def finish_episode(self) -> None:
        """To the end of this episode, or if it is over, of the next."""
        self.step(sys.maxsize)

    def change(self, side: int, **changes: Any) -> None:
        with self._trainer.held() as learners:
            require_agent(learners[side]).change(**changes)
        self._ramp_again()

    def replace(self, side: int, successor: Callable[[Agent], Agent]) -> None:
        self.halt()
        with self._trainer.held() as learners:
            learners[side] = successor(require_agent(learners[side]))
        self.replays = []
        self._ramp_again()

    def restart(self, seed: int | None) -> None:
        """Begin again with the same settings and limits. Nothing of the last run is left to show."""
        for side, worker in enumerate(self.evaluation_workers):
            self.replace(side, lambda agent: agent.fresh(seed))
            worker.close()
            self.evaluation_workers[side] = EvaluationWorker(self.latest[side])
            self.evaluation_workers[side].switch(worker.solving)
        self.autosaver.count_as_saved()
        self._set_limits()

    def copy_of_agent(self, side: int) -> Agent:
        self.halt()
        with self._trainer.reading() as learners:
            agent = require_agent(learners[side])
            return Agent(agent.level, agent.state())

    def close(self) -> None:
        self._trainer.close()
        for worker in self.evaluation_workers:
            worker.close()

    def _set_limits(self) -> None:
        (episodes, until_stable), now = self._limits, self.latest[0]
        self._until_stable = until_stable or 0
        self._stop_at, goal = limits.EPISODES, now.settings.episodes
        if episodes is not None or until_stable:
            self._stop_at = goal = now.episodes + (now.settings.episodes if episodes is None else episodes)
        self.pace.aim(now.episodes, goal)

    def _ramp_again(self) -> None:
        episodes = self._trainer.episodes
        self.pace.aim(episodes, episodes + self.latest[0].settings.episodes)

    def _run(self, seconds: float) -> None:
        self.pace.elapse(seconds)
        self._rest_seconds -= seconds
        if self.busy:
            self.replays = []
        elif self.turbo:
            if not self._stops_here():
                self.replays = []
                self._trainer.run_to(self._stop_at, self._until_stable)
        elif self._rest_seconds > 0:
            return
        elif playing := [replay for replay in self.replays if not replay.done]:
            self._play(playing, seconds)
        elif not self._stops_here():
            self._move_on(seconds)

    def _play(self, playing: list[Replay], seconds: float) -> None:
        """Side by side, both episodes reach their outcome before either goes on to its updates."""
        moving = [replay for replay in playing if replay.beat < replay.outcome_beat]
        self._beats_due += seconds * max(map(self.pace.rate, moving or playing))
        beats, played = int(self._beats_due), 0
        for replay in moving or playing:
            was = replay.beat
            replay.seek(min(was + beats, replay.outcome_beat if moving else replay.beats))
            played = max(played, replay.beat - was)
            if replay.beat == replay.outcome_beat and not self.pace.shows_updates:
                replay.seek(replay.beats)
        self._beats_due -= played
        if played and all(replay.beat in (replay.outcome_beat, replay.beats) for replay in playing):
            self._rest_seconds = self.pace.rest
            if self.pace.shows_updates:
                self._beats_due = 0.0

    def _move_on(self, seconds: float) -> None:
        """Learn whatever is due unseen, and then record an episode to show."""
        episodes, due, length = self._trainer.episodes, self.pace.due(), 0.0
        if self.pace.speed:
            if not self.pace.shows_updates:
                self._beats_due += seconds * self.pace.speed
            length = max(self.latest[0].history.recent().steps, 1)
            due = episodes + int(self._beats_due / length)
        goal = min(due, self._stop_at) - 1
        if goal > episodes and not self._caught_up:
            self._caught_up = True
            self._beats_due -= (goal - episodes) * length
            self._trainer.run_to(goal, self._until_stable)
        else:
            self._record()

    def _record(self) -> None:
        with self._trainer.held() as learners:
            pairs = zip(self.latest, learners, strict=True)
            self.replays = [Replay(before, learner.record_episode()) for before, learner in pairs]
        self._caught_up = False

    def _stops_here(self) -> bool:
        """Pauses, and says why, if it has come to where `train` would stop."""
        now = self.latest[0]
        if self._until_stable and is_stable(now.episodes, now.stable_since, self._until_stable):
            why = f"the best actions have held for {self._until_stable:,} episodes"
        elif now.episodes < self._stop_at:
            return False
        elif self._until_stable:
            why = "that is the budget, and the best actions are not stable"
        else:
            why = "that is the budget"
        self.news = f"Stopped at episode {now.episodes:,}: {why}. Space goes on."
        self._stop_at, self._until_stable = limits.EPISODES, 0
        self.pause()
        for worker, snapshot in zip(self.evaluation_workers, self.latest, strict=True):
            worker.stopped_at = now.episodes
            worker.offer(snapshot)
        return True
