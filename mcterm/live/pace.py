"""How fast an episode is shown: at a fixed number of steps a second, or at a pace that finds its own way."""

from mcterm.learning.snapshot import Snapshot
from mcterm.live.replay import Replay
from mcterm.support.text import round_count

SPEEDS = (1, 2, 4, 8, 15, 30, 60, 150, 400, 1000, 10_000, 100_000, 1_000_000)
FASTEST_WITH_UPDATES = 30
_LARGEST_MULTIPLIER = 16
# Of a long episode, whose middle is hurried over.
_MOVES_SHOWN_AT_THE_START, _MOVES_SHOWN_AT_THE_END, _UPDATES_SHOWN = 12, 2, 3
_LINGERING, _LINGERING_REST = 1.5, 1.4  # how many times slower, and for how many seconds
_ROUTINE = 1.25  # how many times faster an episode is shown if it is nothing special
_FALLS_PER_SECOND, _FIRST_UPDATES_PER_SECOND = 1.6, 1.2


def speed_label(speed: int) -> str:
    return "1 step/s" if speed == 1 else f"{round_count(speed)} steps/s"


class Pace:
    """The automatic pace shows an episode's beginning and its end, and hurries over a long middle."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.speed: int | None = None  # None: automatic
        self.multiplier = 1  # of the automatic pace
        self.lingers = False  # whether the episode now showing is one that matters
        route = snapshot.level.model.route_length
        self._steps_per_second = snapshot.level.steps_per_second or min(max(route / 1.6, 4.0), 8.0)
        self._route = min(max(route, 4), 30)

    @property
    def label(self) -> str:
        if self.speed:
            return speed_label(self.speed)
        return f"auto ×{self.multiplier}" if self.multiplier > 1 else "auto"

    @property
    def shows_updates(self) -> bool:
        return (self.speed or 0) <= FASTEST_WITH_UPDATES

    @property
    def rest(self) -> float:
        """Seconds to linger on an outcome."""
        if self.speed:
            return 1 / self.speed if self.shows_updates else 0.0
        return (_LINGERING_REST if self.lingers else 0.2 + 1 / self._steps_now) / self.multiplier

    @property
    def _steps_now(self) -> float:
        return self._steps_per_second / _LINGERING if self.lingers else self._steps_per_second * _ROUTINE

    def choose(self, speed: int | None) -> None:
        self.speed, self.multiplier = speed, 1

    def faster(self) -> None:
        if self.speed:
            self.speed = next((speed for speed in SPEEDS if speed > self.speed), self.speed)
        else:
            self.multiplier = min(2 * self.multiplier, _LARGEST_MULTIPLIER)

    def slower(self) -> None:
        if self.multiplier > 1:
            self.multiplier //= 2
        else:
            now = self.speed or self._steps_now
            self.speed = max((speed for speed in SPEEDS if speed < now), default=SPEEDS[0])

    def _hurry(self, replay: Replay) -> float:
        """How many times the usual pace. Growing with the square, it gets through any episode in seconds."""
        if self.speed:
            return 1.0
        if replay.beat >= replay.outcome_beat:
            is_a_skip = replay.update is not None and replay.update.change is None
            repeats_to_come = replay.next_change - replay.beat if is_a_skip else 0
            return 1 + 2 * repeats_to_come**2 + max(replay.changes_made - _UPDATES_SHOWN, 0) ** 2
        length = len(replay.trace.moves)
        shown_at_the_start = length if length <= 1.6 * self._route else _MOVES_SHOWN_AT_THE_START
        from_the_ends = min(
            replay.moved - shown_at_the_start, length - replay.moved - _MOVES_SHOWN_AT_THE_END
        )
        return 1 + (max(from_the_ends, 0) / 2) ** 2

    def furthest(self, replay: Replay) -> int:
        """The beat that no hurry may carry it past: the outcome, or one of the first updates that count."""
        if replay.beat < replay.outcome_beat:
            return replay.outcome_beat
        return replay.next_change if replay.changes_made < _UPDATES_SHOWN and not self.speed else replay.beats

    def rate(self, replay: Replay) -> float:
        """Beats a second."""
        if self.speed:
            return self.speed if self.shows_updates else self.speed * replay.beats_per_move
        hurry = self._hurry(replay)
        steps = self._steps_now * self.multiplier * hurry
        if replay.beat >= replay.outcome_beat:
            is_the_first_lesson = replay.trace.number == 1
            return _FIRST_UPDATES_PER_SECOND * self.multiplier * hurry if is_the_first_lesson else steps
        if replay.shows_a_mishap and hurry == 1 and self.lingers:  # a fall takes longer than a step
            steps = min(steps, _FALLS_PER_SECOND * self.multiplier)
        return steps * replay.beats_per_move
