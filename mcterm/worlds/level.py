"""A level: a model, and the names of its states and actions. Each kind of level is a subclass."""

import copy
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from mcterm.support.arrays import Bools, Ints
from mcterm.support.errors import InputError, SettingError, nearest
from mcterm.support.text import quoted
from mcterm.support.text_tables import Row
from mcterm.worlds.board import ARROWS, Board, Tile
from mcterm.worlds.header_fields import Field
from mcterm.worlds.layouts import Axis, Layout, in_every_order
from mcterm.worlds.model import END, Model, Outcome, Transitions
from mcterm.worlds.referee import Referee
from mcterm.worlds.spec import LevelSpec

State = tuple[int, ...] | int | str
FOG = "fog"


class ObviousActions(NamedTuple):
    """States that tables often leave out, because there is only one sensible action in them."""

    observations: Bools
    action: int
    rule: str


class Level:
    """A subclass names its kind and its header's fields, and sets the first four attributes in `__init__`.

    Everything else has an answer that suits any finite model, and is there to be overridden.
    """

    model: Model
    actions: list[str]
    state_fields: tuple[str, ...]  # the parts of a state's name
    labels: Ints  # [observation, part]; the fog, which comes last, has no label

    # Its files
    kind: ClassVar[str]
    header_fields: ClassVar[Mapping[str, Field]] = {}
    has_map: ClassVar[bool] = False  # a map of tiles, which the editor can paint
    standard_tiles: ClassVar[Mapping[str, Tile]] = {}
    roles: ClassVar[tuple[str, ...]] = ()  # that its tiles may have
    walls_can_pay: ClassVar[bool] = False
    transitions: Transitions | None = None  # for a level that its spec alone cannot rebuild

    # Gymnasium
    gym_observes_place: ClassVar[bool] = False  # its observation is the model's `where`: on a board, the cell

    # Learning
    default_gamma: ClassVar[float] = 1.0
    own_defaults: ClassVar[Mapping[str, Any]] = {}  # settings in place of the usual recipe's
    most_states_from_start: ClassVar[int | None] = None  # beyond which it gets exploring starts; None: never

    # Showing it
    drawing: str | None = None  # a key of render.drawings.DRAWINGS
    board: Board | None = None
    steps_per_second: ClassVar[float | None] = None  # for watching; None: by the length of its route
    values_have_outliers: ClassVar[bool] = True
    other_action_orders: ClassVar[Mapping[str, list[str]]] = {}  # that users' tables may have, by source
    usual_predictions: ClassVar[tuple[str, ...]] = ("random",)  # the policies that homework asks about
    arriving: ClassVar[str] = "arrives"  # what an episode does when it ends well
    illegal_move: ClassVar[str] = "That move is not allowed here."

    def __init__(self, spec: LevelSpec) -> None:
        self.spec = spec
        self.notes: list[str] = []  # how its file was read

    def __repr__(self) -> str:
        return f"<Level {self.name!a}: {len(self.model.legal)} states, {len(self.actions)} actions>"

    @classmethod
    def claims_bare_map(cls, symbols: set[str]) -> bool:
        """Whether a map of these characters, with no header, is of this kind."""
        return False

    @classmethod
    def with_body(cls, spec: LevelSpec, body: str, places: Mapping[str, tuple[int, ...]]) -> LevelSpec:
        """For a kind with no map: the spec with what stands below the ---, and with --start and --goal."""
        if places:
            flag = next(iter(places))
            raise SettingError(flag, f"a {cls.kind} level has no {flag} to place.")
        return replace(spec, rows=tuple(line for line in body.split("\n") if line.strip()))

    def rule(self, name: str) -> Any:
        """A field of its header."""
        return self.spec.rules.get(name, self.header_fields[name].default)

    def describe(self, remarks: Sequence[str]) -> str:
        """What it was taken to be, for a file with no header. `remarks` are on its notation."""
        return f"a {self.kind}"

    def with_agent_settings(self, agent: dict[str, Any]) -> Self:
        """The same world, with another [agent] table."""
        level = copy.copy(self)
        level.spec = replace(self.spec, agent=agent)
        return level

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def has_fog(self) -> bool:
        return len(self.labels) < len(self.model.legal)

    @cached_property
    def fingerprint(self) -> str:
        """The same for two levels with the same rules, whatever they are called."""
        model, digest = self.model, hashlib.sha256()
        for part in (model.observations, model.starts, model.next):
            digest.update(part.astype("<i4").tobytes())
        for amounts in (model.start_chance, model.chance, model.reward):
            digest.update((amounts.round(9) + 0.0).astype("<f8").tobytes())
        return digest.hexdigest()[:16]

    # States

    @cached_property
    def states(self) -> list[State]:
        """What users call the observations, in the order of Q."""
        if len(self.state_fields) == 1:
            return list(self.labels[:, 0].tolist())
        named: list[State] = list(zip(*self.labels.T.tolist(), strict=True))
        return [*named, FOG] if self.has_fog else named

    def state_name(self, observation: int) -> str:
        if observation == len(self.labels):
            return FOG
        label = self.labels[observation].tolist()
        return f"state {label[0]}" if len(label) == 1 else "({})".format(",".join(map(str, label)))

    def short_state_name(self, observation: int) -> str:
        return self.state_name(observation)

    @cached_property
    def observation_by_state(self) -> dict[Any, int]:
        return {state: observation for observation, state in enumerate(self.states)}

    def observation_of(self, state: Any) -> int:
        try:
            return self.observation_by_state[tuple(state) if isinstance(state, list | np.ndarray) else state]
        except (KeyError, TypeError):
            raise InputError(
                f"{quoted(state)} is not a state of {self.name}, whose states look like {self.states[0]!r}. "
                "Walls and terminal cells are not states."
            ) from None

    def find_observation(self, state: Any) -> int:
        """Like `observation_of`, but the state may also be given by its Gymnasium number."""
        if isinstance(state, int | np.integer):
            state = self.state_of_number(int(state))
        return self.observation_of(state)

    # Actions

    def action_of(self, action: Any) -> int:
        if isinstance(action, int | np.integer) and 0 <= action < len(self.actions):
            return int(action)
        if isinstance(action, str) and action in self.actions:
            return self.actions.index(action)
        raise InputError(f"{quoted(action)} is not an action of {self.name}. {nearest(action, self.actions)}")

    @cached_property
    def glyphs(self) -> tuple[str, ...]:
        """One character for each action."""
        return tuple(ARROWS.get(name, name[0]) for name in self.actions)

    @property
    def actions_are_arrows(self) -> bool:
        return all(name in ARROWS for name in self.actions)

    def action_label(self, action: int) -> str:
        """Its arrow if it has one, and its name."""
        name = self.actions[action]
        return f"{ARROWS[name]} {name}" if name in ARROWS else name

    def short_action_label(self, action: int) -> str:
        """Its arrow if it has one, or else its name."""
        return ARROWS.get(self.actions[action], self.actions[action])

    def named_policy(self, name: str) -> Bools | None:
        """The actions, [observation, action], that the policy of this name chooses among, if there is one."""
        return self.model.legal if name == "random" else None

    # Gymnasium's numbering, which users' Q tables follow too

    @property
    def gym_shape(self) -> tuple[int, ...]:
        """The size of each part of a Gymnasium observation."""
        return (len(self.model.legal),)

    @cached_property
    def gym_numbers(self) -> Ints:
        """Each observation's place in an array of `gym_shape`, flattened."""
        return np.arange(len(self.model.legal))

    def state_of_number(self, number: int) -> Any:
        """The state that Gymnasium numbers so; the number itself if there is none."""
        return self.states[number] if 0 <= number < len(self.states) else number

    def gym_observation(self, state: int) -> Any:
        return int(self.gym_numbers[self.model.observations[state]])

    def final_gym_observation(self, state: int, action: int, where: int) -> Any:
        """What is seen after an action that ends the episode."""
        return where if self.gym_observes_place else self.gym_observation(state)

    def as_text(self, state: int, gym_observation: Any) -> str:
        """For `env.render()`. Once the episode is over, `state` is END."""
        if self.board is None:
            return str(gym_observation)
        rows = list(self.spec.rows)
        if state != END:
            cell = int(self.board.cell_of[state])
        elif self.gym_observes_place:
            cell = int(gym_observation)
        else:
            return "\n".join(rows)  # its last observation does not tell where it ended
        row, column = divmod(cell, self.board.terrain.width)
        rows[row] = rows[row][:column] + "@" + rows[row][column + 1 :]
        return "\n".join(rows)

    # Tables made elsewhere

    def table_layouts(self, shape: tuple[int, ...] = ()) -> list[Layout]:
        """How a user's table may index its states, the most usual first. `shape` is an array's, if known."""
        count = len(self.model.legal)
        listed = Layout((Axis("state", count, np.arange(count)),))
        if not (self.board and self.gym_observes_place):
            return [listed]
        terrain = self.board.terrain
        row, column = np.divmod(self.gym_numbers, terrain.width)
        by_cell = in_every_order([(Axis("row", terrain.height, row), Axis("column", terrain.width, column))])
        return by_cell if count == terrain.tiles.size else [*by_cell, listed]

    @property
    def can_act_in(self) -> Bools:
        """Which observations an agent could be asked to act in, wherever it started."""
        return np.ones(len(self.model.legal), bool)

    @property
    def obvious_actions(self) -> ObviousActions | None:
        return None

    def read_chart(self, rows: Sequence[Row]) -> dict[Any, str] | None:
        """Each state's entry, if these rows are a chart of the sort that its players use."""
        return None

    # Playing it

    def referee(self, luck: Random, gamma: float, max_steps: int) -> Referee:
        """For one round of a match."""
        return Referee(self.model, luck, gamma, max_steps)

    def closing_beats(self, outcomes: Sequence[Outcome], seed: str) -> int:
        """How many beats a replay needs, after the last move, to show how an episode ended."""
        return 0
