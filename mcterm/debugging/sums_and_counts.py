"""The Q of a script that keeps none, and divides its sums by its counts whenever it needs one."""

from math import isnan

from mcterm.debugging.probe.messages import Key, Look
from mcterm.debugging.recording import Recording, TableLog


def mean_of(sums: TableLog, counts: TableLog, recording: Recording) -> TableLog:
    """As if it were a variable of the script's, looked at before and after each close episode."""
    name = f"{sums.name} / {counts.name}"
    mean = TableLog(sums.facts._replace(number=-1, names=[name], shape=None, number_type="float64"))
    divider = _Divider(sums, counts)
    for episode in recording.close_episodes:
        of_sums, of_counts = sums.looks.get(episode.number, []), counts.looks.get(episode.number, [])
        before = divider.look(0, of_sums[:1], of_counts[:1])
        after = divider.look(len(episode.actions), of_sums[1:], of_counts[1:])
        mean.looks[episode.number] = [before, after]
    mean.last_look = divider.look(0, [sums.last_look], [counts.last_look])
    mean.keys = list(divider.slots)
    return mean


class _Divider:
    def __init__(self, sums: TableLog, counts: TableLog) -> None:
        self._logs = sums, counts
        self._sums: dict[Key, float] = {}
        self._counts: dict[Key, float] = {}
        self.slots: dict[Key, int] = {}

    def look(self, t: int, at_sums: list[Look], at_counts: list[Look]) -> Look:
        """One look at their mean, from those that were taken at each of them."""
        new_sums, new_counts = _by_key(self._logs[0], at_sums), _by_key(self._logs[1], at_counts)
        self._sums |= new_sums
        self._counts |= new_counts
        keys = list(new_sums | new_counts)
        return t, [self.slots.setdefault(key, len(self.slots)) for key in keys], list(map(self._mean, keys))

    def _mean(self, key: Key) -> float:
        count = self._counts.get(key)
        return self._sums.get(key, 0.0) / count if count else 0.0


def _by_key(log: TableLog, looks: list[Look]) -> dict[Key, float]:
    """An entry that is gone counts as 0."""
    changed = {}
    for _, slots, values in looks:
        for slot, value in zip(slots, values, strict=True):
            changed[log.key(slot)] = 0.0 if isnan(value) else value
    return changed
