"""The opening lesson, on `.$G` over `S..`: a move costs 1, the `$` costs 3, and the goal pays 10."""

from random import Random

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from mcterm.game.campaign.challenge_file import challenge_from_text
from mcterm.game.campaign.lesson import Lesson
from mcterm.game.campaign.loading import campaign_path, load_challenge
from mcterm.support.errors import InputError

WAYS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
LOW_ROAD, DAWDLING = ["right", "right", "up"], ["right", "left", "right", "right", "up"]


def lesson_after(ways, challenge=None):
    lesson = Lesson(challenge or load_challenge("first-steps"), Random(0))
    walk(lesson, ways)
    return lesson


def walk(lesson, ways):
    for way in ways:
        lesson.move(way)


def answers_until_the_next_walk(lesson):
    answers = []
    while not (lesson.step.is_a_walk or lesson.is_over):
        if lesson.step.answer is None:
            lesson.go_on()
        else:
            answers.append(lesson.step.answer)
            assert lesson.answer(str(answers[-1]))[0]
    return answers


def test_the_answers_are_those_of_the_players_own_walks():
    lesson = lesson_after(LOW_ROAD)
    assert answers_until_the_next_walk(lesson) == [10, 9, 8]
    walk(lesson, DAWDLING)
    # The first move's returns are 6 and, at its second visit, 8. It learns the 6, beside the last walk's 8.
    assert answers_until_the_next_walk(lesson) == [6, 7]
    assert (lesson.is_over, lesson.stars) == (True, 3)
    agent = lesson.copy_of_agent()
    pair = agent.level.observation_of((1, 0)), agent.level.action_of("right")
    assert (agent.episodes, agent.q[pair], agent.visits[pair]) == (2, 7, 2)


@given(st.lists(st.sampled_from(list(WAYS)), max_size=20), st.sampled_from([1, 0.5]))
def test_any_walks_last_returns_are_asked_for(wandering, gamma):
    row, column, ways, rewards = 1, 0, [], []
    for way in [*wandering, "up", "right", "right"]:
        if (row, column) != (0, 2):
            before = row, column
            row, column = min(max(row + WAYS[way][0], 0), 1), min(max(column + WAYS[way][1], 0), 2)
            assume(before != (row, column) or before != (0, 1))  # a bump's toll is not this test's subject
            ways.append(way)
            rewards.append({(0, 2): 10, (0, 1): -3}.get((row, column), -1))
    text = campaign_path("first-steps").read_text("utf-8").replace("[agent]", f"[agent]\ngamma = {gamma}")
    expected = [sum(gamma**k * reward for k, reward in enumerate(rewards[-n:])) for n in (1, 2, 3)]
    assert answers_until_the_next_walk(lesson_after(ways, challenge_from_text(text))) == expected


@pytest.mark.parametrize(
    ("ways", "cause"), [(LOW_ROAD, "repeated no move"), (["up", "down", "up", "right", "right"], "all new")]
)
def test_a_second_walk_that_would_not_show_the_rules_is_asked_for_again(ways, cause):
    lesson = lesson_after(LOW_ROAD)
    answers_until_the_next_walk(lesson)
    walk(lesson, ways)
    assert cause in lesson.step.text
    assert lesson.agent.episodes == 1


def test_a_wrong_answer_gets_the_working_and_then_the_answer():
    lesson = lesson_after(LOW_ROAD)
    lesson.go_on()
    with pytest.raises(InputError, match="Type a number"):
        lesson.answer("")
    assert lesson.answer("10,0")[0]
    assert lesson.answer("3") == (False, "Not quite, and that costs half a star. It is −1 plus 10.")
    assert lesson.answer("4") == (False, "No: −1 plus 10, which is 9.")
    assert (lesson.step.answer, lesson.stars) == (8, 2)


def test_an_endless_walk_starts_again():
    lesson = lesson_after(["left"] * 49)
    with pytest.raises(InputError, match="too long"):
        lesson.move("left")
    assert (lesson.moved, lesson.step.is_a_walk) == (0, True)
