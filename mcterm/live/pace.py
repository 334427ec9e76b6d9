"""How fast a run is shown: at a fixed number of steps a second, or at a pace that finds its own way."""

from math import sqrt

from mcterm.learning.snapshot import Snapshot
from mcterm.live.replay import Replay
from mcterm.support.text import tally

SPEEDS = (1, 2, 4, 8, 15, 30, 60, 150, 400, 1000, 10_000, 100_000, 1_000_000)
FASTEST_WITH_UPDATES = 30
_QUIET_SECONDS, _RAMP_SECONDS = 4.0, 16.0
_MOST_HASTE = 16


class Pace:
    """The automatic pace shows some episodes, and learns from ever more between them, unseen."""

    def __init__(self, snapshot: Snapshot, goal: int) -> None:
        self.speed: int | None = None  # None: automatic
        self._haste = 1
        self._watched = 0.0
        route = snapshot.level.model.route_length
        self._stroll = 1.6 if snapshot.level.kind == "blackjack" else min(max(route / 1.8, 2.5), 8.0)
        self._patience = min(max(route, 6), 30)  # steps, after which an episode is hurried
        self.aim(snapshot.episodes, goal)

    @property
    def label(self) -> str:
        if self.speed:
            return f"{tally(self.speed).replace('.00', '').replace('.0', '')} step{'s' * (self.speed > 1)}/s"
        return "auto" + (f" ×{self._haste}" if self._haste > 1 else "")

    @property
    def shows_updates(self) -> bool:
        return (self.speed or 0) <= FASTEST_WITH_UPDATES

    @property
    def rest(self) -> float:
        """Seconds to linger on an outcome."""
        if self.speed:
            return 1 / self.speed if self.shows_updates else 0.0
        return (0.3 + 0.7 / self._stroll) / self._haste / sqrt(self._warmth)

    @property
    def _warmth(self) -> float:
        return 1 + min(self._watched / (_QUIET_SECONDS + _RAMP_SECONDS), 1)

    def aim(self, episodes: int, goal: int) -> None:
        """Start the ramp from here."""
        self._first, self._span, self._clock = episodes, max(goal - episodes, 0), 0.0

    def elapse(self, seconds: float) -> None:
        if not self.speed:
            self._clock += seconds * self._haste
            self._watched += seconds * self._haste

    def faster(self) -> None:
        if self.speed:
            self.speed = next((speed for speed in SPEEDS if speed > self.speed), self.speed)
        else:
            self._haste = min(2 * self._haste, _MOST_HASTE)

    def slower(self) -> None:
        if self._haste > 1:
            self._haste //= 2
        else:
            now = self.speed or self._stroll * self._warmth
            self.speed = max((speed for speed in SPEEDS if speed < now), default=SPEEDS[0])

    def due(self) -> int:
        """The episodes that the automatic pace wants learned by now."""
        along = min(max((self._clock - _QUIET_SECONDS) / _RAMP_SECONDS, 0.0), 1.0)
        return self._first + (self._span if along == 1 else min(int(self._span**along**0.6), self._span))

    def rate(self, replay: Replay) -> float:
        """Beats a second. Growing with the square, it gets through any episode in a few seconds."""
        beats_per_step = 1 + replay.interleaved
        if self.speed:
            return self.speed * (1 if self.shows_updates else beats_per_step)
        stroll = self._stroll * self._warmth * self._haste
        if replay.beat >= replay.turn:
            return max(stroll / 2, self._haste) * self._warmth * (1 + (replay.updated / 4) ** 2)
        return stroll * beats_per_step * (1 + (replay.moved / self._patience) ** 2)
