"""A drill of Blackjack's hard decisions, scored by the value given up and not by how the cards fall.

A decision is named by its observation, which at Blackjack is also the number of a state that has it.
"""

from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from mcterm.analysis.solution import Solution
from mcterm.game import records
from mcterm.game.review import Mistake
from mcterm.worlds.kinds.blackjack.cards import Card
from mcterm.worlds.kinds.blackjack.dealing import opening
from mcterm.worlds.kinds.blackjack.states import HIT, OBSERVATIONS, STICK
from mcterm.worlds.level import Level

USUAL_LENGTH = 20
_TABLE = "drill_answers"
_CLOSE_CALL = 0.12  # of a bet, between hitting and sticking
_RIGHT_ANSWERS_TO_CLEAR = 2  # in a row, before a missed decision stops coming back


class Answer(NamedTuple):
    level: str  # its fingerprint, since the house rules change the right answers
    total: int
    dealer: int
    soft: int
    action: int
    cost: float

    @property
    def decision(self) -> int:
        return OBSERVATIONS.index((self.total, self.dealer, self.soft))


class Question(NamedTuple):
    decision: int
    cards: list[Card]
    dealers_card: Card
    was_missed: bool


def rule_of_thumb(decision: int) -> int:
    """Hit below 17, as the dealer does."""
    total, _, _ = OBSERVATIONS[decision]
    return HIT if total < 17 else STICK


def hard_decisions(optimal: Solution) -> list[int]:
    """The close calls, and those that the rule of thumb gets wrong."""
    return [
        decision
        for decision, (stick, hit) in enumerate(optimal.q.tolist())
        if abs(stick - hit) < _CLOSE_CALL or optimal.cost(decision, rule_of_thumb(decision))
    ]


def past_answers(level: Level) -> list[Answer]:
    return [answer for answer in records.read(_TABLE, Answer) if answer.level == level.fingerprint]


def record(answer: Answer) -> None:
    records.append(_TABLE, answer)


def record_mistakes(level: Level, mistakes: Iterable[Mistake]) -> None:
    """Those of a match, so that the drill deals them."""
    for mistake in mistakes:
        total, dealer, soft = OBSERVATIONS[level.model.observations[mistake.state]]
        record(Answer(level.fingerprint, total, dealer, soft, mistake.action, mistake.cost))


class Drill:
    def __init__(
        self, level: Level, optimal: Solution, past: list[Answer], length: int, seed: int | None = None
    ) -> None:
        self.level, self.optimal, self.hard = level, optimal, hard_decisions(optimal)
        self.answers: list[Answer] = []
        self._past, self._random = past, Random(seed)
        missed = self.missed
        self.questions = [
            Question(decision, *opening(decision, self._random), was_missed=decision in missed)
            for decision in self._deal(length)
        ]

    @property
    def history(self) -> list[Answer]:
        """Every answer so far, in this drill and before it."""
        return self._past + self.answers

    @property
    def missed(self) -> set[int]:
        """The decisions that have been got wrong, and not yet put right."""
        owed: dict[int, int] = {}
        for answer in self.history:
            if answer.cost:
                owed[answer.decision] = _RIGHT_ANSWERS_TO_CLEAR
            elif owed.get(answer.decision):
                owed[answer.decision] -= 1
        return {decision for decision, count in owed.items() if count}

    @property
    def known(self) -> set[int]:
        """The hard decisions that have been got right, and are not among the missed."""
        return {answer.decision for answer in self.history if answer.decision in self.hard} - self.missed

    @property
    def over(self) -> bool:
        return len(self.answers) == len(self.questions)

    @property
    def right_answers(self) -> int:
        return sum(not answer.cost for answer in self.answers)

    @property
    def cost(self) -> float:
        """The value given up so far, in bets."""
        return sum(answer.cost for answer in self.answers)

    @property
    def cost_of_rule_of_thumb(self) -> float:
        """What it would have given up on the same decisions: the score to beat."""
        return sum(self.optimal.cost(each.decision, rule_of_thumb(each.decision)) for each in self.answers)

    def answer(self, action: int) -> Answer:
        decision = self.questions[len(self.answers)].decision
        cost = self.optimal.cost(decision, action)
        self.answers.append(Answer(self.level.fingerprint, *OBSERVATIONS[decision], action, cost))
        return self.answers[-1]

    def _deal(self, length: int) -> list[int]:
        """Up to half are missed decisions. The rest are hard ones, those never yet asked before others."""
        missed, known = self.missed, self.known
        again = self._shuffled(missed)[: (length + 1) // 2]
        dealt = again + self._shuffled(set(self.hard) - missed - known) + self._shuffled(known)
        while len(dealt) < length:
            dealt += self._shuffled(self.hard)
        return self._shuffled(dealt[:length])

    def _shuffled(self, decisions: Iterable[int]) -> list[int]:
        ordered = sorted(decisions)
        return self._random.sample(ordered, len(ordered))
