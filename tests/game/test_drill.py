import pytest

import mcterm
from mcterm.game.drill import Drill, hard_decisions, past_answers, record
from mcterm.worlds.kinds.blackjack.cards import hand_of
from mcterm.worlds.kinds.blackjack.states import HIT, STICK
from tests.helpers import run

LEVEL = mcterm.load_level("blackjack")
OPTIMAL = mcterm.solve(LEVEL)


def answered(drill, is_right):
    for question in drill.questions:
        q = OPTIMAL.q[question.decision]
        record(drill.answer(int(q.argmax() if is_right else q.argmin())))
    return drill


def new_drill(length, seed=0):
    return Drill(LEVEL, OPTIMAL, past_answers(LEVEL), length, seed)


def test_the_hard_decisions_are_the_close_and_the_surprising_ones():
    hard = {LEVEL.states[decision] for decision in hard_decisions(OPTIMAL)}
    assert {(16, 10, 0), (12, 3, 0), (16, 6, 0), (17, 7, 1), (18, 9, 1)} <= hard
    assert not {(20, 6, 0), (8, 10, 0), (12, 10, 0), (21, 1, 1)} & hard


def test_the_cards_are_those_of_the_decision_and_none_comes_twice():
    questions = new_drill(40).questions
    assert len({question.decision for question in questions}) == 40
    for decision, cards, dealers_card, _ in questions:
        assert LEVEL.states[decision] == (hand_of(cards).total, dealers_card.value, hand_of(cards).soft)


def test_the_score_is_the_value_given_up():
    assert answered(new_drill(5), is_right=True).cost == 0
    drill = answered(new_drill(5), is_right=False)
    q = OPTIMAL.q[[question.decision for question in drill.questions]]
    assert drill.cost == pytest.approx(abs(q[:, HIT] - q[:, STICK]).sum())


def test_a_missed_decision_comes_back_until_it_is_right_twice():
    missed = {question.decision for question in answered(new_drill(3), is_right=False).questions}
    for seed in (1, 2):
        drill = answered(new_drill(6, seed), is_right=True)
        assert {question.decision for question in drill.questions if question.was_missed} == missed
    assert new_drill(6).missed == set()
    assert past_answers(mcterm.load_level("blackjack-casino")) == []


@pytest.mark.parametrize(
    ("line", "reason"),
    [("cliff --drill", "only Blackjack"), ("blackjack --drill --difficulty easy", "no opponent")],
)
def test_a_drill_that_makes_no_sense_is_refused(line, reason):
    result = run(f"versus {line}")
    assert result.exit_code
    assert reason in result.stderr
