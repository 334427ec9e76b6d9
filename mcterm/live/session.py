"""A run being watched: one learner, or two side by side. The screen reads it, and passes keys on to it."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from mcterm.analysis.coach import Finding
from mcterm.analysis.evaluation import Evaluation
from mcterm.learning.agent import Agent, require_agent
from mcterm.learning.history import is_stable
from mcterm.learning.learner import Learner
from mcterm.learning.resolution import Choices
from mcterm.learning.rivals import restarted
from mcterm.learning.snapshot import Snapshot
from mcterm.live.autosave import Autosaver
from mcterm.live.director import Director
from mcterm.live.evaluation_worker import EvaluationWorker
from mcterm.live.learning_log import LearningLog
from mcterm.live.pace import Pace
from mcterm.live.playback import Playback, step_by_hand
from mcterm.live.replay import Replay
from mcterm.live.time_lapse import TimeLapse
from mcterm.live.trainer import Trainer
from mcterm.support import limits

# Looking ahead for the first arrival holds up a frame, so it goes only so far.
_EPISODES_LOOKED_AHEAD, _STEPS_LOOKED_AHEAD = 3000, 2_000_000


class Session:
    """It gives out snapshots and copies, and never a learner that its thread may be training."""

    def __init__(
        self,
        learners: Sequence[Learner],
        episodes: int | None = None,
        until_stable: int | None = None,
        is_coached: bool = True,
    ) -> None:
        """With `episodes` or `until_stable`, it pauses where `train` would stop.

        The coach and the captions speak of settings to change, so a learner that has none is not coached.
        """
        self._trainer = Trainer(learners)
        self.autosaver = Autosaver(self._trainer)
        self.snapshots = self.latest  # as they are to be shown, which in a replay is behind `latest`
        self.evaluation_workers = [EvaluationWorker(snapshot) for snapshot in self.snapshots]
        self.logs = [LearningLog() for _ in learners]
        self.replays: list[Replay] = []
        self.paused = self.turbo = False
        self.news = ""  # why it paused itself
        self.level_path: Path | None = None  # where the editor last saved its level
        self.pace, self.director = Pace(self.latest[0]), Director(self.latest[0])
        self._is_coached = is_coached
        if not is_coached:
            self.director.after_skipping()
        self.is_finished = False  # whether it has come to where `train` would stop
        self._limits = episodes, until_stable
        self._set_limits()
        self._playback = Playback(self.pace)
        self._caught_up = False  # whether it has just learned what a fixed speed had due, unseen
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

    @property
    def is_in_time_lapse(self) -> bool:
        return not (self.replays or self.turbo or self.pace.speed) and self._lapse.is_running

    @property
    def is_still(self) -> bool:
        """Whether nothing will move until the user does something."""
        return (
            self.paused
            and not self._once_ready
            and not any(replay.tween.is_moving for replay in self.replays)
        )

    def replay(self, side: int) -> Replay | None:
        return self.replays[side] if self.replays else None

    def evaluation(self, side: int) -> Evaluation:
        return self.evaluation_workers[side].evaluation(self.snapshots[side])

    def finding(self, side: int) -> Finding | None:
        return self.evaluation_workers[side].finding(self.snapshots[side]) if self._is_coached else None

    def tick(self, seconds: float) -> bool:
        """Let time pass. Returns whether there is anything new to show, other than a movement's progress."""
        for replay in self.replays:
            replay.tween.elapse(seconds)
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
        for worker, log, snapshot in zip(self.evaluation_workers, self.logs, self.snapshots, strict=True):
            worker.offer(snapshot)
            log.add(snapshot.history)
        return True

    def keep(self) -> list[Path]:
        """Autosave whatever would be lost if it ended now."""
        self.halt()
        self.refresh()
        return self.autosaver.keep(self.snapshots)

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
        self._playback.beats_due = 0.0
        self.turbo = turbo
        if turbo:
            self.paused = False
            self.director.after_skipping()

    def step(self, beats: int = 1) -> None:
        """So many beats forwards or back. Past the end lies the next episode."""
        self.pause()
        if not self.ready:
            self._once_ready.append(lambda: self.step(beats))
            return
        if beats > 0 and all(replay.done for replay in self.replays):
            self.director.caption = ""  # no time passes while it is paused, so it would stay for ever
            self._record()
        for replay in self.replays:
            step_by_hand(replay, beats)
        if self.replays:
            self.director.follow(self.replays[0])

    def finish_episode(self) -> None:
        """To the end of this episode, or if it is over, of the next."""
        self.step(sys.maxsize)

    def go_to_first_update(self) -> None:
        """Of this episode, or if it is over, of the next. For Monte Carlo that begins the backward pass."""
        if not self.ready:
            self._once_ready.append(self.go_to_first_update)
        self.pause()
        if self.ready and all(replay.done for replay in self.replays):
            self.step()
        for replay in self.replays:
            replay.seek(replay.first_update)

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

    def restart(self, changes: Choices) -> None:
        """Begin again with the same limits and, but for these, settings. Nothing of the last run is left."""
        self.halt()
        with self._trainer.reading() as learners:
            heirs = [restarted(require_agent(learner), changes) for learner in learners]
        with self._trainer.held() as learners:
            learners[:] = heirs
        for side, worker in enumerate(self.evaluation_workers):
            worker.close()
            self.evaluation_workers[side] = EvaluationWorker(self.latest[side])
            self.evaluation_workers[side].switch(worker.solving)
        self.replays, self.logs = [], [LearningLog() for _ in heirs]
        self.director, self.is_finished = Director(self.latest[0]), False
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
        self._lapse = TimeLapse(now.episodes, goal)

    def _ramp_again(self) -> None:
        episodes = self._trainer.episodes
        self._lapse = TimeLapse(episodes, episodes + self.latest[0].settings.episodes)
        self.director.after_change()

    def _run(self, seconds: float) -> None:
        self.director.elapse(seconds * self.pace.multiplier)
        self._playback.rest_seconds -= seconds
        if self.is_in_time_lapse:
            self._lapse.elapse(seconds * self.pace.multiplier)
        if self.busy:
            self.replays = []
        elif self.turbo:
            if not self._stops_here():
                self.replays = []
                self._trainer.run_to(self._stop_at, self._until_stable)
        elif self._playback.rest_seconds > 0:
            return
        elif playing := [replay for replay in self.replays if not replay.done]:
            if self._playback.play(playing, seconds):
                self.director.follow(self.replays[0])
        elif self._stops_here():
            return
        elif self.pace.speed:
            self._keep_up_speed(self.pace.speed, seconds)
        else:
            self._move_on()

    def _keep_up_speed(self, speed: int, seconds: float) -> None:
        """Learn whatever is due unseen, and then record an episode to show."""
        if not self.pace.shows_updates:
            self._playback.beats_due += seconds * speed
        episodes, length = self._trainer.episodes, max(self.latest[0].history.recent().steps, 1)
        goal = min(episodes + int(self._playback.beats_due / length), self._stop_at) - 1
        if goal > episodes and not self._caught_up:
            self._caught_up = True
            self.director.after_skipping()
            self._playback.beats_due -= (goal - episodes) * length
            self._trainer.run_to(goal, self._until_stable)
        else:
            self._record()

    def _move_on(self) -> None:
        """The automatic pace: by turns an episode in full, and a stretch of time-lapse."""
        lapse, episodes = self._lapse, self._trainer.episodes
        if self.replays and not (self.director.is_opening or lapse.is_running):
            self._plan_time_lapse()
        due = min(lapse.due, self._stop_at)
        if due > episodes:
            self.replays = []
            self._trainer.run_to(due, self._until_stable)
        elif lapse.is_running:
            self.replays = []
        else:
            self._record()

    def _plan_time_lapse(self) -> None:
        """It stops short of the first episode that reaches a goal, so that this one is shown."""
        self._lapse.run_on(self._trainer.episodes)
        if self._lapse.is_running and self.director.awaits_arrival:
            self._look_ahead_for_arrival()

    def _look_ahead_for_arrival(self) -> None:
        """A copy of the agent has the same luck, and so the same episodes."""
        stop = self._lapse.next_stop
        with self._trainer.reading() as learners:
            can_look = isinstance(learners[0], Agent) and stop <= _EPISODES_LOOKED_AHEAD
        scout = self.copy_of_agent(0) if can_look else None
        if scout and scout.train_until_arrival(stop, _STEPS_LOOKED_AHEAD):
            self._lapse.stop_at(scout.episodes - 1)
        elif not scout or scout.episodes < stop:
            self.director.awaits_arrival = False  # it may go by unseen, and then the next is not the first

    def _record(self) -> None:
        before = self.latest
        with self._trainer.held() as learners:
            pairs = zip(before, learners, strict=True)
            self.replays = [Replay(snapshot, learner.record_episode()) for snapshot, learner in pairs]
        self._caught_up = False
        finding = self.evaluation_workers[0].finding(before[0])
        is_late = before[0].episodes >= before[0].settings.episodes and self._lapse.is_over
        self.pace.lingers = self.director.introduce(before[0], self.replays[0], finding, is_late)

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
        self._stop_at, self._until_stable, self.is_finished = limits.EPISODES, 0, True
        self.pause()
        for worker, snapshot in zip(self.evaluation_workers, self.latest, strict=True):
            worker.stopped_at = now.episodes
            worker.offer(snapshot)
        return True
