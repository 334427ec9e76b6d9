"""The episodes that the automatic pace learns from without showing them."""

SECONDS_A_DECADE = 2.6


class TimeLapse:
    """From `first` episodes to `goal`, evenly on a log scale. It stops after each decade, to show one."""

    def __init__(self, first: int, goal: int) -> None:
        self._first, self._span = first, max(goal - first, 0)
        self._done = self._stop = 0.0

    @property
    def due(self) -> int:
        """The episodes that should have been learned from by now."""
        return self._first + int(self._done)

    @property
    def next_stop(self) -> int:
        return self._first + int(self._stop)

    @property
    def is_running(self) -> bool:
        return self._done < self._stop

    @property
    def is_over(self) -> bool:
        return self._done >= self._span

    def run_on(self, episodes: int) -> None:
        """Begin the next decade, given the episodes that there are by now."""
        fewest_to_matter = max(self._first / 1000, 1)
        self._done = min(max(self._done, episodes - self._first, fewest_to_matter), self._span)
        self._stop = 10 * self._done
        if self._stop > self._span / 2:  # or the last stretch would be too short to see
            self._stop = self._span

    def stop_at(self, episodes: int) -> None:
        self._stop = max(episodes - self._first, self._done)

    def elapse(self, seconds: float) -> None:
        self._done = min(self._done * 10 ** (seconds / SECONDS_A_DECADE), self._stop)
