"""What the probe tells mcterm. They hold only Python's own types, which any version can send to any other."""

from __future__ import annotations

from typing import Any, NamedTuple

Key = tuple[Any, ...]  # an observation, or a place in a table, as a flat tuple of numbers and words
# A table as it stood when step t was taken: t, the slots that differ from the last look, and their values.
Look = tuple[int, list[int], list[float]]


class Environment(NamedTuple):
    """One that the script has begun to step. Those with the same rules count as one."""

    id: str  # its Gymnasium id, or else its class
    arguments: dict[str, Any]
    usual_arguments: dict[str, Any]  # those that its id alone gives
    classes: list[str]  # its own, and those that it inherits from
    actions: int
    observation_sizes: tuple[int, ...]  # of each part; none if they are not whole numbers
    step_limit: int | None
    rules: dict[str, Any]  # whatever it publishes of them: P, start, lake_rows, sab, natural or level


class Table(NamedTuple):
    """A variable that might be Q, when it is found and whenever any of this changes.

    Each entry has a slot: in an array its flat index, and otherwise its place among all the `new_keys` sent.
    """

    number: int
    names: list[str]
    shape: tuple[int, ...] | None  # of an array
    new_keys: list[Key]
    number_type: str  # as NumPy names it, such as float32 or int64
    shared_rows: tuple[Key, Key] | None  # two rows that are one object


class Tally(NamedTuple):
    """The episodes since the last tally, in brief. A site is a place in the script that runs episodes."""

    sites: list[int]
    returns: list[float]
    lengths: list[int]
    cut_off: list[bool]
    seeds: list[int | None]  # given to reset
    overruns: list[tuple[int, int, bool]]  # stepped after its end: which episode, its real length, terminated
    visits: dict[int, dict[tuple[Key, int], int]]  # by site, and by observation and action


class Episode(NamedTuple):
    """One that was followed closely. It comes after the tally that counts it."""

    number: int
    site: int
    observations: list[Key]  # one more than the actions
    actions: list[int]
    rewards: list[float]
    terminated: list[bool]
    looks: dict[int, list[Look]]  # by table. The last is after the episode, and after any updates.
    variables: dict[str, float]  # the script's, as it began
    new_literals: list[float]  # numbers written in the script's code
    is_whole: bool  # whether these are all of its steps, from a start that is known
    drew_luck: bool  # whether the environment's generator has been used since the seed that reset was given

    @property
    def pairs(self) -> list[tuple[Key, int]]:
        """Each action, with the observation at which it was taken."""
        return list(zip(self.observations, self.actions))

    @property
    def next_pairs(self) -> list[tuple[Key, int]]:
        """Each action, with the observation that came of it, which a bug may credit."""
        return list(zip(self.observations[1:], self.actions))


class Contents(NamedTuple):
    """The tables as the script has left them."""

    looks: dict[int, Look]


class Ending(NamedTuple):
    """The script is over."""

    error: str  # the last line of its traceback, or why it exited with a failure
    missing_module: str
    was_interrupted: bool
    used_old_gym: bool
    obstacle: str  # anything that kept the probe from following it


KINDS = {kind.__name__: kind for kind in (Environment, Table, Tally, Episode, Contents, Ending)}
