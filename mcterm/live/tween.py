"""The progress of a movement that takes a little while."""

_LONGEST_SECONDS = 0.9


class Tween:
    def __init__(self) -> None:
        self.progress = 1.0
        self._seconds = 1.0

    @property
    def is_moving(self) -> bool:
        return self.progress < 1

    def start(self, seconds: float) -> None:
        self.progress, self._seconds = 0.0, min(seconds, _LONGEST_SECONDS)

    def finish(self) -> None:
        self.progress = 1.0

    def elapse(self, seconds: float) -> None:
        self.progress = min(self.progress + seconds / self._seconds, 1.0)
