"""A run being watched: one agent, or two side by side. The screen reads it and tells it what was pressed."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from mcterm.learning.agent import Agent
from mcterm.live.evaluation_worker import EvaluationWorker
from mcterm.live.pace import Pace
from mcterm.live.replay import Replay
from mcterm.live.trainer import Trainer
from mcterm.support import limits


class Session:
    def __init__(
        self, agents: list[Agent], episodes: int | None = None, until_stable: int | None = None
    ) -> None:
        """With `episodes` or `until_stable`, it pauses where `train` would stop."""
        self.trainer = Trainer(agents)
        self.snapshots = self.trainer.snapshots  # as they are to be shown
        self.evaluation_workers = [EvaluationWorker(snapshot) for snapshot in self.snapshots]
        self.replays: list[Replay] = []
        self.paused = self.turbo = False
        self.news = ""  # why it paused itself
        self.level_path: Path | None = None  # where the editor last saved its level
        first, budget = agents[0].episodes, agents[0].settings.episodes
        self._until_stable = until_stable or 0
        self._stop = limits.EPISODES
        if episodes is not None or until_stable:
            self._stop = budget = first + (budget if episodes is None else episodes)
        self.pace = Pace(self.snapshots[0], budget)
        self._credit = self._rest = 0.0
        self._caught_up = False
        self._waiting: list[Callable[[], None]] = []
        self._showing: tuple[object, ...] = ()

    def tick(self, seconds: float) -> bool:
        """Let time pass. Returns whether there is anything new to show."""
        self.trainer.start()
        self.trainer.check()
        if self.trainer.ready and not self.trainer.is_held:
            while self._waiting:
                self._waiting.pop(0)()
            if not self.paused:
                self._run(seconds)
        return self.refresh()

    def refresh(self) -> bool:
        latest = self.trainer.snapshots
        showing = (*latest, *((replay, replay.beat) for replay in self.replays))
        if showing == self._showing:
            return False
        self._showing = showing
        self.snapshots = [
            replay.shown(now) for replay, now in zip(self.replays, latest, strict=False)
        ] or latest
        for worker, snapshot in zip(self.evaluation_workers, self.snapshots, strict=True):
            worker.offer(snapshot)
        return True

    def pause(self, paused: bool = True) -> None:
        self.paused = paused
        if paused:
            self.halt()

    def halt(self) -> None:
        """Stop learning until the next tick."""
        self.trainer.halt()
        if self.replays and self.replays[0].episode.number != self.trainer.episodes:
            self.replays = []

    def set_turbo(self, turbo: bool) -> None:
        self.halt()
        self._credit = 0.0
        self.turbo, self.paused = turbo, self.paused and not turbo

    def step(self, beats: int = 1) -> None:
        """One beat forwards or back. Past the end lies the next episode."""
        self.pause()
        if not self.trainer.ready:
            self._waiting.append(lambda: self.step(beats))
            return
        if beats > 0 and all(replay.done for replay in self.replays):
            self._record()
        for replay in self.replays:
            replay.seek(replay.beat + beats)

    def finish_episode(self) -> None:
        self.step(3 * limits.MAX_STEPS)

    def change(self, side: int, **changes: Any) -> None:
        with self.trainer.held() as agents:
            agents[side].change(**changes)
        self._ramp_again()

    def replace(self, side: int, successor: Callable[[Agent], Agent]) -> None:
        self.halt()
        with self.trainer.held() as agents:
            agents[side] = successor(agents[side])
        self.replays = []
        self._ramp_again()

    def close(self) -> None:
        self.trainer.close()
        for worker in self.evaluation_workers:
            worker.close()

    def _ramp_again(self) -> None:
        episodes = self.trainer.episodes
        self.pace.aim(episodes, episodes + self.trainer.snapshots[0].settings.episodes)

    def _run(self, seconds: float) -> None:
        self.pace.elapse(seconds)
        self._rest -= seconds
        if self.trainer.busy:
            self.replays = []
        elif self.turbo:
            if not self._stops_here():
                self.replays = []
                self.trainer.run_to(self._stop, self._until_stable)
        elif self._rest > 0:
            return
        elif playing := [replay for replay in self.replays if not replay.done]:
            self._play(playing, seconds)
        elif not self._stops_here():
            self._move_on(seconds)

    def _play(self, playing: list[Replay], seconds: float) -> None:
        moving = [replay for replay in playing if replay.beat < replay.turn]
        self._credit += seconds * max(map(self.pace.rate, moving or playing))
        beats, spent = int(self._credit), 0
        for replay in moving or playing:
            was = replay.beat
            replay.seek(min(was + beats, replay.turn if moving else replay.beats))
            spent = max(spent, replay.beat - was)
            if replay.beat == replay.turn and not self.pace.shows_updates:
                replay.seek(replay.beats)
        self._credit -= spent
        if spent and all(replay.beat in (replay.turn, replay.beats) for replay in playing):
            self._rest = self.pace.rest
            self._credit *= not self.pace.shows_updates

    def _move_on(self, seconds: float) -> None:
        """Learn whatever is due unseen, and then record an episode to show."""
        episodes, due, length = self.trainer.episodes, self.pace.due(), 0.0
        if self.pace.speed:
            self._credit += seconds * self.pace.speed * (not self.pace.shows_updates)
            length = max(self.trainer.snapshots[0].history.recent().steps, 1)
            due = episodes + int(self._credit / length)
        goal = min(due, self._stop) - 1
        if goal > episodes and not self._caught_up:
            self._caught_up = True
            self._credit -= (goal - episodes) * length
            self.trainer.run_to(goal, self._until_stable)
        else:
            self._record()

    def _record(self) -> None:
        with self.trainer.held() as agents:
            self.replays = [Replay(agent) for agent in agents]
        self._caught_up = False

    def _stops_here(self) -> bool:
        episodes = self.trainer.episodes
        if self._until_stable and self.trainer.agents[0].stable_for(self._until_stable):
            why = f"the best actions have held for {self._until_stable:,} episodes"
        elif episodes >= self._stop:
            why = "that is the budget" + (
                ", and the best actions are not stable" if self._until_stable else ""
            )
        else:
            return False
        self.news = f"Stopped at episode {episodes:,}: {why}. Space goes on."
        self._stop, self._until_stable = limits.EPISODES, 0
        self.pause()
        for worker, snapshot in zip(self.evaluation_workers, self.trainer.snapshots, strict=True):
            worker.stopped_at = episodes
            worker.offer(snapshot)
        return True
