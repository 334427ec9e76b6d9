"""A level: a model, the names of its states and actions, and how it looks."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from mcterm.support.arrays import Bools, Ints
from mcterm.support.errors import InputError, nearest
from mcterm.support.text import quoted
from mcterm.worlds.board import Board
from mcterm.worlds.model import Model
from mcterm.worlds.spec import LevelSpec

State = tuple[int, ...] | int | str
FOG = "fog"


@dataclass(frozen=True, eq=False, repr=False)
class Level:
    spec: LevelSpec
    model: Model
    actions: list[str]
    fields: tuple[str, ...]  # the parts of a state's name
    labels: Ints  # [row, field]; the fog's row, which is last, has no label
    board: Board | None = None
    notes: list[str] = field(default_factory=list)  # how its file was read

    def __repr__(self) -> str:
        return f"<Level {self.name!a}: {len(self.model.legal)} states, {len(self.actions)} actions>"

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def kind(self) -> str:
        return self.spec.kind

    @property
    def has_fog(self) -> bool:
        return len(self.labels) < len(self.model.legal)

    @cached_property
    def states(self) -> list[State]:
        """The rows of Q, in order."""
        if len(self.fields) == 1:
            return list(self.labels[:, 0].tolist())
        named: list[State] = list(zip(*self.labels.T.tolist(), strict=True))
        return [*named, FOG] if self.has_fog else named

    def state_name(self, row: int) -> str:
        if row == len(self.labels):
            return FOG
        label = self.labels[row].tolist()
        if self.kind == "blackjack":
            return f"{'soft' if label[2] else 'hard'} {label[0]} v {'A' if label[1] == 1 else label[1]}"
        if self.kind == "racetrack":
            return "({},{}) ↑{}→{}".format(*label)
        return f"({label[0]},{label[1]})" if len(label) == 2 else f"state {label[0]}"

    @cached_property
    def _row_by_state(self) -> dict[Any, int]:
        rows: dict[Any, int] = {state: row for row, state in enumerate(self.states)}
        if self.has_fog and self.board:
            for cell in np.flatnonzero(self.board.terrain.cells_with(FOG)).tolist():
                rows[divmod(cell, self.board.terrain.width)] = rows[FOG]
        return rows

    def observation_of(self, state: Any) -> int:
        try:
            return self._row_by_state[tuple(state) if isinstance(state, list | np.ndarray) else state]
        except (KeyError, TypeError):
            raise InputError(
                f"{quoted(state)} is not a state of {self.name}, whose states look like {self.states[0]!r}. "
                "Walls and terminal cells are not states."
            ) from None

    def action_of(self, action: Any) -> int:
        if isinstance(action, int | np.integer) and 0 <= action < len(self.actions):
            return int(action)
        if isinstance(action, str) and action in self.actions:
            return self.actions.index(action)
        raise InputError(f"{quoted(action)} is not an action of {self.name}. {nearest(action, self.actions)}")

    @cached_property
    def numbers(self) -> Ints:
        """Each row's number as a Gymnasium observation: a grid's cell, or else the row itself."""
        if self.board is None or self.kind not in ("grid", "lake"):
            return np.arange(len(self.model.legal))
        first_state = np.unique(self.model.observations, return_index=True)[1]
        return self.board.cell_of[first_state]

    @property
    def number_count(self) -> int:
        on_cells = self.board is not None and self.kind in ("grid", "lake")
        return len(self.board.states_at) if self.board and on_cells else len(self.model.legal)

    def find_observation(self, observation: Any) -> int:
        """The row for a state, named our way or numbered Gymnasium's."""
        if not isinstance(observation, int | np.integer) or self.kind == "blackjack":
            return self.observation_of(observation)
        if self.board and self.kind in ("grid", "lake"):
            return self.observation_of(divmod(int(observation), self.board.terrain.width))
        return self.observation_of(
            self.states[observation] if 0 <= observation < len(self.states) else observation
        )

    def named_policy(self, name: str) -> Bools:
        """The actions, [row, action], that `random` or `stick-N` chooses among."""
        if name == "random":
            return self.model.legal
        if self.kind != "blackjack":
            raise InputError(f"{name} is a Blackjack policy, and {self.name} is not Blackjack.")
        sticks = self.labels[:, 0] >= int(name.removeprefix("stick-"))
        return np.column_stack([sticks, ~sticks])

    @cached_property
    def fingerprint(self) -> str:
        """The same for two levels with the same rules, whatever they are called."""
        model, digest = self.model, hashlib.sha256()
        for part in (model.observations, model.starts, model.next):
            digest.update(part.astype("<i4").tobytes())
        for amounts in (model.start_chance, model.chance, model.reward):
            digest.update((amounts.round(9) + 0.0).astype("<f8").tobytes())
        return digest.hexdigest()[:16]
