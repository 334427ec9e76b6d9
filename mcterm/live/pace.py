"""How fast a run is shown: at a fixed number of steps a second, or at a pace that finds its own way."""

from math import sqrt

from mcterm.learning.snapshot import Snapshot
from mcterm.live.replay import Replay
from mcterm.support.text import tally

SPEEDS = (1, 2, 4, 8, 15, 30, 60, 150, 400, 1000, 10_000, 100_000, 1_000_000)
FASTEST_WITH_UPDATES = 30
_QUIET_SECONDS, _RAMP_SECONDS = 4.0, 16.0
_LARGEST_MULTIPLIER = 16


class Pace:
    """The automatic pace shows some episodes, and learns from ever more between them, unseen."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.speed: int | None = None  # None: automatic
        self._multiplier = 1
        self._watched = 0.0
        route = snapshot.level.model.route_length
        self._steps_per_second = snapshot.level.steps_per_second or min(max(route / 1.8, 2.5), 8.0)
        self._unhurried_steps = min(max(route, 6), 30)  # a longer episode speeds up
        self.aim(snapshot.episodes, snapshot.settings.episodes)

    @property
    def label(self) -> str:
        if self.speed:
            steps = tally(self.speed).replace(".00", "").replace(".0", "")
            return "1 step/s" if self.speed == 1 else f"{steps} steps/s"
        return f"auto ×{self._multiplier}" if self._multiplier > 1 else "auto"

    @property
    def shows_updates(self) -> bool:
        return (self.speed or 0) <= FASTEST_WITH_UPDATES

    @property
    def rest(self) -> float:
        """Seconds to linger on an outcome."""
        if self.speed:
            return 1 / self.speed if self.shows_updates else 0.0
        return (0.3 + 0.7 / self._steps_per_second) / self._multiplier / sqrt(self._familiarity)

    @property
    def _familiarity(self) -> float:
        """From 1 to 2: someone who has watched for a while can follow a faster pace."""
        return 1 + min(self._watched / (_QUIET_SECONDS + _RAMP_SECONDS), 1)

    def aim(self, episodes: int, goal: int) -> None:
        """Start the ramp from here."""
        self._first, self._span, self._clock = episodes, max(goal - episodes, 0), 0.0

    def elapse(self, seconds: float) -> None:
        if not self.speed:
            self._clock += seconds * self._multiplier
            self._watched += seconds * self._multiplier

    def faster(self) -> None:
        if self.speed:
            self.speed = next((speed for speed in SPEEDS if speed > self.speed), self.speed)
        else:
            self._multiplier = min(2 * self._multiplier, _LARGEST_MULTIPLIER)

    def slower(self) -> None:
        if self._multiplier > 1:
            self._multiplier //= 2
        else:
            now = self.speed or self._steps_per_second * self._familiarity
            self.speed = max((speed for speed in SPEEDS if speed < now), default=SPEEDS[0])

    def due(self) -> int:
        """The episodes that the automatic pace wants learned by now."""
        progress = min(max((self._clock - _QUIET_SECONDS) / _RAMP_SECONDS, 0.0), 1.0)
        if progress == 1:
            return self._first + self._span
        return self._first + min(int(self._span ** (progress**0.6)), self._span)  # evenly on a log scale

    def rate(self, replay: Replay) -> float:
        """Beats a second. Growing with the square, it gets through any episode in a few seconds."""
        if self.speed:
            return self.speed if self.shows_updates else self.speed * replay.beats_per_move
        steps = self._steps_per_second * self._familiarity * self._multiplier
        if replay.beat >= replay.outcome_beat:
            return max(steps / 2, self._multiplier) * self._familiarity * (1 + (replay.updated / 4) ** 2)
        return steps * replay.beats_per_move * (1 + (replay.moved / self._unhurried_steps) ** 2)
