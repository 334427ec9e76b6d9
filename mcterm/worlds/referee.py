"""Playing out the moves of a person and a rival, so that both have the same luck."""

from dataclasses import dataclass, field
from random import Random
from typing import ClassVar, NamedTuple

from mcterm.worlds.model import END, RESTART, Event, Model

PLAYING, FINISHED = "playing", "finished"
IN_A_PIT, GAVE_UP, CAPPED = "fell in a pit", "gave up", "ran out of moves"
_LONGEST_WAIT = 2000  # steps: a looping agent is played out at once, and that must feel instant


class Move(NamedTuple):
    state: int
    action: int
    event: int = Event.MOVED
    where: int = 0
    slipped: bool = False
    in_place_of: int | None = None  # the action that was chosen, if a random one was taken instead

    @property
    def chosen(self) -> int:
        return self.action if self.in_place_of is None else self.in_place_of


@dataclass
class Side:
    state: int
    status: str = PLAYING
    score: float = 0.0  # the discounted return
    moves: list[Move] = field(default_factory=list)

    @property
    def playing(self) -> bool:
        return self.status == PLAYING


class Referee:
    """Plays by the model. The nth move of either side is settled by the same draw."""

    round_name: ClassVar[str] = "round"
    usual_rounds: ClassVar[int] = 3
    adds_up_scores: ClassVar[bool] = False  # as against counting the rounds won

    def __init__(self, model: Model, luck: Random, gamma: float, max_steps: int) -> None:
        self._model, self._luck, self._gamma = model, luck, gamma
        start = model.start_for(luck.random())
        self.you, self.rival = Side(start), Side(start)
        self.cap = max(min(max_steps, _LONGEST_WAIT), 4 * int(model.steps_to_goal[start]))
        self._draws: list[tuple[float, float]] = []

    def play(self, side: Side, action: int) -> None:
        model, t = self._model, len(side.moves)
        if t == len(self._draws):
            self._draws.append((self._luck.random(), self._luck.random()))
        luck, restart_luck = self._draws[t]
        k = model.outcome_for(side.state, action, luck)
        outcome = side.state, action, k
        event, following = int(model.event[outcome]), int(model.next[outcome])
        cell = int(model.where[outcome])
        side.moves.append(Move(side.state, action, event, cell, model.is_a_slip(outcome)))
        side.score += self._gamma**t * float(model.reward[outcome])
        if following == END:
            side.status = IN_A_PIT if event == Event.PIT else FINISHED
            return
        side.state = model.start_for(restart_luck) if following == RESTART else following
        if t + 1 == self.cap:
            side.status = CAPPED
