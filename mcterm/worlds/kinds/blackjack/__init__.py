"""Blackjack: its model, enumerated from its rules."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import product
from random import Random
from typing import Any, ClassVar

import numpy as np

from mcterm.support.arrays import Bools, Ints
from mcterm.support.errors import SettingError
from mcterm.support.text_tables import Row
from mcterm.worlds.header_fields import TRUTH, Field, one_of, whole_numbers
from mcterm.worlds.kinds.blackjack import dealing, tables
from mcterm.worlds.kinds.blackjack.cards import (
    ACE,
    CARD_CHANCE,
    DEALER_RESULTS,
    Hand,
    HouseRules,
    dealer_hits,
    payoff,
)
from mcterm.worlds.kinds.blackjack.states import HIT, OBSERVATIONS, STICK, TRUE_STATES, state_of
from mcterm.worlds.kinds.blackjack.tables import GYM_SHAPE
from mcterm.worlds.layouts import Layout
from mcterm.worlds.level import Level, ObviousActions
from mcterm.worlds.model import END, Event, Model, Outcome
from mcterm.worlds.referee import Referee
from mcterm.worlds.spec import LevelSpec


class BlackjackLevel(Level):
    kind = "blackjack"
    header_fields: ClassVar[Mapping[str, Field]] = {
        "natural": one_of("wins", "plain", "pays").with_default("wins"),
        "dealer_hits_soft_17": TRUTH.with_default(False),
        "start": whole_numbers("[sum, dealer card, usable ace]"),
    }
    # A hand is a step or two, so there are no early blunders to forget, and the plain average is best.
    own_defaults: ClassVar[Mapping[str, Any]] = {
        "epsilon": 0.1,
        "alpha": "1/n",
        "max_steps": 100,
        "episodes": 5_000_000,
    }
    drawing = "blackjack"
    steps_per_second = 1.6
    values_have_outliers = False
    usual_predictions = ("stick-20", "random", "stick-17", "stick-18", "stick-19")
    arriving = "finishes the hand"
    state_fields = ("sum", "dealer", "usable_ace")
    glyphs = ("S", "h")  # S and H look too alike

    def __init__(self, spec: LevelSpec) -> None:
        super().__init__(spec)
        self.house_rules = HouseRules(self.rule("natural"), self.rule("dealer_hits_soft_17"))
        self.actions, self.labels = ["stick", "hit"], np.array(OBSERVATIONS)
        self.model = _model(self.house_rules, self._starts())

    @classmethod
    def with_body(cls, spec: LevelSpec, body: str, places: Mapping[str, tuple[int, ...]]) -> LevelSpec:
        if body.strip():
            raise spec.origin.error("a Blackjack level has no map: leave it empty below the ---.")
        if "goal" in places:
            raise SettingError("goal", "Blackjack has no goal to place.")
        return replace(spec, rules={**spec.rules, **places})

    def _starts(self) -> dict[int, float]:
        """The chance of each first state."""
        if not (start := self.rule("start")):
            return _deals()
        if start in OBSERVATIONS:
            total, dealer, soft = start
            return {state_of(Hand(total, bool(soft), 2), dealer): 1.0}
        problem = (
            "a Blackjack start is SUM,DEALER,ACE, such as 13,2,1: a sum of 4 to 21 (from 12 with a "
            "usable ace), a dealer's card of 1 to 10, and 0 or 1."
        )
        if "start" in self.spec.origin.key_lines:
            raise self.spec.origin.key_error("start", problem)
        raise SettingError("start", problem)

    def state_name(self, observation: int) -> str:
        total, dealer, soft = OBSERVATIONS[observation]
        return f"{_hand_type(soft)} {total} v {'A' if dealer == ACE else dealer}"

    def short_state_name(self, observation: int) -> str:
        return self.state_name(observation).replace("hard", "").replace("soft", "s").replace(" ", "")

    def named_policy(self, name: str) -> Bools | None:
        if not re.fullmatch(r"stick-\d\d?", name):
            return super().named_policy(name)
        sticks = self.labels[:, 0] >= int(name.removeprefix("stick-"))
        return np.column_stack([sticks, ~sticks])

    # Gymnasium's observation is the same triple as our state, and never one number.

    @property
    def gym_shape(self) -> tuple[int, ...]:
        return GYM_SHAPE

    @cached_property
    def gym_numbers(self) -> Ints:
        return np.asarray(np.ravel_multi_index(tuple(self.labels.T), GYM_SHAPE))

    def state_of_number(self, number: int) -> Any:
        return number

    def gym_observation(self, state: int) -> Any:
        return OBSERVATIONS[self.model.observations[state]]

    def final_gym_observation(self, state: int, action: int, where: int) -> Any:
        hand, dealer = TRUE_STATES[state]
        return (hand.plus(where).total, dealer, 0) if action == HIT else self.gym_observation(state)

    def as_text(self, state: int, gym_observation: Any) -> str:
        total, dealer, soft = gym_observation
        return f"{_hand_type(soft)} {total} against {dealer}"

    def table_layouts(self, shape: tuple[int, ...] = ()) -> list[Layout]:
        longest_axis = max(shape) if len(shape) == len(GYM_SHAPE) else 0
        return [*tables.layouts(longest_axis), *super().table_layouts(shape)]

    @property
    def obvious_actions(self) -> ObviousActions:
        lowest = tables.FIRST_REAL_CHOICE
        return ObviousActions(self.labels[:, 0] < lowest, HIT, f"the player hits below {lowest}")

    def read_chart(self, rows: Sequence[Row]) -> dict[Any, str] | None:
        return tables.read_chart(rows)

    def referee(self, luck: Random, gamma: float, max_steps: int) -> Referee:
        return dealing.Dealer(self.model, luck, self.house_rules)

    def cards_of(self, outcomes: Sequence[Outcome], seed: str) -> dealing.Deal:
        """Real cards for an episode that the model has played. One seed gives one deal."""
        return dealing.deal_for(self.model, self.house_rules, outcomes, Random(seed))

    def closing_beats(self, outcomes: Sequence[Outcome], seed: str) -> int:
        """One for each card that the dealer draws."""
        return len(self.cards_of(outcomes, seed).dealer) - 1


def _hand_type(soft: int) -> str:
    return "soft" if soft else "hard"


@cache
def dealer_odds(hand: Hand, hits_soft_17: bool) -> dict[int, float]:
    if not dealer_hits(hand, hits_soft_17):
        return {hand.result: 1.0}
    odds = dict.fromkeys(DEALER_RESULTS, 0.0)
    for value, chance in CARD_CHANCE.items():
        for result, then in dealer_odds(hand.plus(value), hits_soft_17).items():
            odds[result] += chance * then
    return odds


def _model(rules: HouseRules, starts: dict[int, float]) -> Model:
    outcomes = np.zeros((len(TRUE_STATES), 2, len(CARD_CHANCE), 4))  # chance, next, reward, where
    outcomes[..., 1] = END
    for state, (hand, dealer) in enumerate(TRUE_STATES):
        odds = dealer_odds(Hand().plus(dealer), rules.dealer_hits_soft_17)
        for k, (result, chance) in enumerate(odds.items()):
            outcomes[state, STICK, k] = chance, END, payoff(hand, result, rules.natural), result
        for k, (value, chance) in enumerate(CARD_CHANCE.items()):
            drawn = hand.plus(value)
            following, reward = (END, -1) if drawn.bust else (state_of(drawn, dealer), 0)
            outcomes[state, HIT, k] = chance, following, reward, value
    leads_to = outcomes[..., 1].astype(np.int32)
    observations = [state_of(hand._replace(size=3), dealer) for hand, dealer in TRUE_STATES]
    return Model(
        observations=np.array(observations, np.int32),
        legal=np.ones((len(OBSERVATIONS), 2), bool),
        starts=np.array(list(starts), np.int32),
        start_chance=np.array(list(starts.values())),
        chance=outcomes[..., 0].copy(),
        next=leads_to,
        reward=outcomes[..., 2].copy(),
        event=np.where(leads_to == END, Event.ARRIVED, Event.MOVED).astype(np.uint8),
        where=outcomes[..., 3].astype(np.int32),
    )


def _deals() -> dict[int, float]:
    """The chance of each state that two cards and the dealer's one can give."""
    ways = Counter(
        state_of(Hand().plus(first).plus(second), dealer)
        for first, second, dealer in product([min(rank, 10) for rank in range(1, 14)], repeat=3)
    )
    return {state: count / 13**3 for state, count in ways.items()}
