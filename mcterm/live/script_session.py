"""A script's run being watched. The script goes on at its own speed, and this plays what it has done."""

from mcterm.debugging.faults import Fault
from mcterm.debugging.report import Report
from mcterm.debugging.script_level import ScriptLevel
from mcterm.live.script_learner import ScriptLearner
from mcterm.live.session import Session
from mcterm.live.time_lapse import TimeLapse


class ScriptSession(Session):
    def __init__(self, report: Report, world: ScriptLevel) -> None:
        self.report, self._learner = report, ScriptLearner(report.diagnosis, world)
        super().__init__([self._learner], is_coached=False)
        self._stop_at = self._learner.last_episode

    @property
    def is_waiting(self) -> bool:
        """Whether it has shown all that there is so far."""
        return self._learner.next_shown is None and all(replay.done for replay in self.replays)

    def adopt(self, report: Report) -> None:
        """A later report on the same script."""
        self.halt()
        self.report = report
        with self._trainer.held():
            self._learner.adopt(report.diagnosis)
        if self.replays and self.replays[0].trace.number != self._learner.episodes:
            self.replays = []
        self._stop_at = self._learner.last_episode
        self._lapse = TimeLapse(0, self._stop_at)

    def rewind(self) -> None:
        self._go_to(0)
        self._lapse = TimeLapse(0, self._stop_at)

    def show_evidence(self, fault: Fault) -> None:
        """Pause at the update that shows the fault, or else at the start of its episode."""
        self.pause()
        self._go_to(fault.episode - 1)
        self._record()
        if (replay := self.replay(0)) and fault.step is not None and fault.step < len(replay.trace.moves):
            replay.seek(replay.beat_of(fault.step))

    def _go_to(self, episodes: int) -> None:
        self.halt()
        with self._trainer.held():
            self._learner.go_to(episodes)
        self.replays = []

    def _record(self) -> None:
        """It first passes over episodes that cannot be shown, so that the replay starts from the right Q."""
        self._go_to(self._learner.episodes)
        if self._learner.next_shown is not None:
            super()._record()

    def _stops_here(self) -> bool:
        if self._learner.episodes < self._stop_at:
            return False
        if self.report.ending:
            self.news = f"That was the last of its {self._stop_at:,} episodes. r plays them again."
            self.turbo = False
            self.pause()
        return True
