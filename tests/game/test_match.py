import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mcterm
from mcterm.analysis.evaluation import Evaluator
from mcterm.analysis.solver import LocalSolver
from mcterm.game.match import Match
from mcterm.game.opponents import train_opponents
from mcterm.game.review import accuracies, review
from mcterm.worlds.kinds.blackjack.states import HIT, STICK
from mcterm.worlds.referee import CAPPED, FINISHED
from tests.helpers import agent_on, level_of

LEVELS = st.sampled_from(["lake", "corners", "shortcut", "blackjack", "track-bend", "fog"])
UP, RIGHT, DOWN, LEFT = range(4)


def match_on(level, episodes=0, length=3, seed=0, **settings):
    return Match(agent_on(level, **settings).train(episodes).snapshot(), length, seed)


def play(match, choose):
    while True:
        while not match.round.over:
            match.round.move(choose(match.round))
        if match.over:
            return match
        match.next_round()


@given(LEVELS, st.sampled_from([0, 300]), st.integers(0, 999))
def test_copying_the_agent_always_draws(name, episodes, seed):
    match = play(match_on(name, episodes, seed=seed), lambda current: current.rival_action)
    assert [each.result for each in match.rounds] == [0, 0, 0]
    assert all(each.you == each.rival for each in match.rounds)
    assert match.result == 0


@given(LEVELS, st.integers(0, 999))
def test_optimal_play_is_charged_nothing(name, seed):
    match = match_on(name, seed=seed)
    optimal = mcterm.solve(match.opponent.level)
    play(match, lambda current: int(optimal.state_q[current.you.state].argmax()))
    assert [review(each.you.moves, optimal).cost for each in match.rounds] == [0, 0, 0]
    assert accuracies(match, optimal)[0] == 1


def test_the_reviews_total_is_the_return_that_was_lost():
    level = level_of("S.G", "[agent]\ngamma = 0.5")
    race = match_on(level).round
    for action in (UP, RIGHT, UP, RIGHT):
        race.move(action)
    assert review(race.you.moves, mcterm.solve(level)).cost == pytest.approx(0.25 + 0.125)


def test_the_cost_of_a_bad_hit():
    level = mcterm.load_level("blackjack", start=(20, 6, 0))
    optimal, deal = mcterm.solve(level), match_on(level).round
    deal.move(HIT)
    mistake = review(deal.you.moves[:1], optimal).mistakes[0]
    # Only an ace, one card in 13, does not bust a hard 20.
    hit = (optimal.v[level.observation_of((21, 6, 0))] - 12) / 13
    assert (mistake.better, mistake.cost) == (
        STICK,
        pytest.approx(optimal.q[level.observation_of((20, 6, 0)), STICK] - hit),
    )


def test_the_dealers_cards_do_not_depend_on_the_players():
    sticking, hitting = (
        play(match_on("blackjack", length=30), lambda _, a=action: a) for action in (STICK, HIT)
    )
    assert [each.referee.cards for each in sticking.rounds] == [each.referee.cards for each in hitting.rounds]
    assert [each.rival for each in sticking.rounds] == [each.rival for each in hitting.rounds]


def test_real_cards_pay_what_the_model_says():
    match = match_on("blackjack", length=1, policy="stick-20")
    scores = []
    for _ in range(6000):
        match.next_round()
        match.round.move(STICK)
        scores.append(match.round.rival.score)
    assert np.mean(scores) == pytest.approx(-0.350111, abs=4 * np.std(scores) / 6000**0.5)


def test_a_looping_agent_is_stopped_and_beaten():
    match = play(match_on(level_of("S.G"), policy=[[0, 0, 0, 1]] * 2, max_steps=30), lambda _: RIGHT)
    assert (match.round.you.status, match.round.rival.status, len(match.round.rival.moves)) == (
        FINISHED,
        CAPPED,
        30,
    )
    assert (match.points, match.result) == ((3, 0), 1)


def test_giving_up_loses_unless_neither_finishes():
    for action, result in ((RIGHT, -1), (LEFT, 0)):
        race = match_on(level_of("S.G"), policy=np.eye(4)[[action, action]]).round
        race.give_up()
        assert race.result == result


def test_an_illegal_acceleration_is_refused():
    race = match_on("track-bend").round
    with pytest.raises(mcterm.InputError, match="speed"):
        race.move(DOWN)
    assert not race.you.moves


@pytest.mark.parametrize("name", ["blackjack", "lake", "cliff", "big-maze", "fog"])
def test_opponents_are_real_stages_in_order(name):
    agent = agent_on(name)
    easy, medium, hard = train_opponents(
        agent, Evaluator(LocalSolver(agent.level.model)), lambda _: None
    ).values()
    assert -np.inf < easy.value < medium.value <= hard.value
    assert easy.snapshot.episodes <= medium.snapshot.episodes < hard.snapshot.episodes
    assert medium.value == pytest.approx(
        mcterm.evaluate(agent_on(name).train(medium.snapshot.episodes)).value
    )
