import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mcterm
from mcterm.analysis.solver import LocalSolver
from mcterm.game.match import Match, is_ready_to_play
from mcterm.game.opponents import Opponent, best_play, train_opponents
from mcterm.game.review import review
from mcterm.render.board.painter import BoardPainter
from mcterm.render.board.window import Window
from mcterm.render.board.zoom import STEPS
from mcterm.render.drawings import board_drawing_of
from mcterm.render.hand_report import HandReport
from mcterm.render.palette import MONOCHROME, plain
from mcterm.render.picture import Picture
from mcterm.render.race import race_overlay
from mcterm.render.race_report import RaceReport
from mcterm.worlds.kinds.blackjack.states import HIT, STICK
from mcterm.worlds.referee import CAPPED, FINISHED
from tests.helpers import ROOT, agent_on, level_of

LEVELS = st.sampled_from(["lake", "corners", "shortcut", "blackjack", "track-bend", "fog", "cliff"])
BUNDLED = sorted(path.stem for path in (ROOT / "levels").glob("*.txt"))
UP, RIGHT, DOWN, LEFT = range(4)


def match_on(level, episodes=0, length=3, seed=0, **settings):
    return Match(Opponent(agent_on(level, **settings).train(episodes).snapshot()), length, seed)


def optimum_of(match):
    return best_play(match.opponent.snapshot, LocalSolver(match.level.model))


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
    optimal = optimum_of(match)
    play(match, lambda current: int(optimal.state_q[current.you.state].argmax()))
    found = review(match.rounds, optimal)
    assert (found.cost, found.accuracy) == (0, 1)


def test_the_reviews_total_is_the_return_that_was_lost():
    level = level_of("S.G/###/S.G", "[agent]\ngamma = 0.5")
    race = match_on(level).round
    for action in (UP, RIGHT, UP, RIGHT):
        race.move(action)
    assert review([race], mcterm.solve(level)).cost == pytest.approx(0.25 + 0.125)


def test_the_cost_of_a_bad_hit():
    level = mcterm.load_level("blackjack", start=(20, 6, 0))
    optimal, deal = mcterm.solve(level), match_on(level).round
    deal.move(HIT)
    mistake = review([deal], optimal).mistakes[0]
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
    match = play(match_on(level_of("S.G/###/S.G"), policy=[[0, 0, 0, 1]] * 4, max_steps=30), lambda _: RIGHT)
    assert (match.round.you.status, match.round.rival.status, len(match.round.rival.moves)) == (
        FINISHED,
        CAPPED,
        30,
    )
    assert (match.points, match.result) == ((3, 0), 1)


def test_giving_up_loses_unless_neither_finishes():
    for action, result in ((RIGHT, -1), (LEFT, 0)):
        race = match_on(level_of("S.G/###/S.G"), policy=np.eye(4)[[action] * 4]).round
        race.give_up()
        assert race.result == result


def test_an_illegal_acceleration_is_refused():
    race = match_on("track-bend").round
    with pytest.raises(mcterm.InputError, match="speed"):
        race.move(DOWN)
    assert not race.you.moves


def rivals_rounds(opponent, count):
    return [each.rival for each in play_out(Match(opponent, count, seed=0)).rounds]


def play_out(match):
    """Giving up every round."""
    while True:
        match.round.give_up()
        if match.over:
            return match
        match.next_round()


@pytest.mark.parametrize("name", BUNDLED)
def test_difficulties_are_distinct_and_all_play_to_the_end(name, monkeypatch):
    monkeypatch.setattr("mcterm.game.opponents._STATES_LOOKED_AT", 20_000)  # fewer solves on the tracks
    agent = agent_on(name)
    agent.change(episodes=min(agent.settings.episodes, 60_000))
    ladder = train_opponents(agent, LocalSolver(agent.level.model), lambda _: None)
    values = [opponent.value for opponent in ladder]
    assert [opponent.name for opponent in ladder] == ["easy", "medium", "hard"]
    assert np.diff(values).min() > 0.02 * abs(values[-1])
    for opponent in ladder:
        assert CAPPED not in [side.status for side in rivals_rounds(opponent, 8)]


def test_an_opponent_earns_the_value_that_is_shown():
    agent = agent_on(level_of("SG"), episodes=100)
    easy = train_opponents(agent, LocalSolver(agent.level.model), lambda _: None)[0]
    # Its move is its own 0.65 × 0.9 of the time, and a random one arrives one time in four.
    arrives = 0.585 + 0.415 / 4
    assert (easy.random_share, easy.value) == (0.35, pytest.approx(-1 / arrives))
    scores = [side.score for side in rivals_rounds(easy, 500)]
    assert np.mean(scores) == pytest.approx(easy.value, abs=4 * np.std(scores) / 500**0.5)


@pytest.mark.parametrize(
    ("name", "epsilon"), [("cliff", 0.1), ("tiny", 0.2), ("corners", 0), ("lake", 0), ("blackjack", 0)]
)
def test_only_a_level_with_no_luck_has_random_moves(name, epsilon):
    assert match_on(name).round.epsilon == epsilon


def test_walking_the_cliffs_edge_takes_most_rounds_but_loses_the_match():
    level = mcterm.load_level("cliff")
    match = match_on(level, length=60, policy=mcterm.solve(level, epsilon=0.1))
    shortest = mcterm.solve(level).state_q
    play(match, lambda current: int(shortest[current.you.state].argmax()))
    assert sum(each.result for each in match.rounds) > 0
    assert match.result == -1


def test_giving_up_does_not_save_the_cost_of_the_walk():
    match = play_out(match_on(level_of("S.G"), policy=np.eye(4)[[RIGHT, RIGHT]]))
    assert RaceReport(match).headline() == "The agent wins the match, by finishing 3 rounds to 0."


def test_under_epsilon_a_choice_costs_only_when_it_is_taken():
    match = match_on(level_of("SG"), length=1)
    match.round.move(LEFT)
    # Bumping wastes a move, and then faces the 1 / 0.925 moves that a start takes on average.
    assert review(match.rounds, optimum_of(match)).cost == pytest.approx(0.9 / 0.925)


def test_any_shortest_route_is_forgiven_under_epsilon():
    match = match_on(level_of("S.../..../...G"), length=10)
    shortest = mcterm.solve(match.level).state_q
    play(match, lambda current: int(shortest[current.you.state].argmax()))
    assert review(match.rounds, optimum_of(match)).accuracy == 1


def test_the_last_review_covers_the_whole_match():
    match = match_on(level_of("SG/C#/SG"), length=2, policy=np.eye(4)[[RIGHT, RIGHT]])
    towards_the_cliff = DOWN if match.round.you.state == 0 else UP
    match.round.move(towards_the_cliff)
    play(match, lambda _: RIGHT)
    report, found = RaceReport(match), review(match.under_review, optimum_of(match))
    assert report.review_summary(found) == "1 mistake in the match cost you 100."
    assert report.mistake_sentence(found.mistakes[0]).endswith("cliff, when → right was worth 100 more.")
    assert report.headline() == "The agent wins the match, 1 round to 0, with 1 drawn."


def test_a_hand_that_both_lose_is_not_called_a_draw():
    match = match_on("blackjack", length=1, policy="stick-30")  # it hits until it is bust
    assert HandReport(play(match, lambda _: HIT)).round_verdict() == "The dealer beats you both."


def test_the_pedal_fails_only_when_it_is_pressed():
    match = match_on(level_of("S" + "." * 60 + "F", 'kind = "racetrack"\nslip = 0.5'), length=1)
    coast = match.level.action_of("coast")
    play(match, lambda current: RIGHT if current.you.state == current.level.model.starts[0] else coast)
    assert [move.slipped for move in match.round.you.moves if move.action == coast] == [False] * 60


@pytest.mark.parametrize("name", ["cliff", "track-bend"])
def test_both_pieces_are_seen_on_one_cell_at_every_zoom(name):
    race = match_on(name).round
    drawing, (overlay, _) = board_drawing_of(race.level), race_overlay(race)
    for zoom in (zoom for zoom in STEPS if zoom.height):
        window = Window.whole(drawing.board.terrain, zoom)
        text = plain(BoardPainter(Picture(race.level), window, overlay, drawing.scenery, MONOCHROME).frame())
        assert {"●", "@"} <= set(text), zoom


@pytest.mark.parametrize("name", ["tiny", "cliff", "blackjack"])
def test_a_run_is_ready_to_play_once_it_has_learned(name):
    agent = agent_on(name)
    assert not is_ready_to_play(agent.snapshot())
    assert is_ready_to_play(agent.train(5000).snapshot())


def test_walking_beside_the_cliff_is_blamed_on_the_random_moves():
    match = Match(Opponent(agent_on("cliff").train().snapshot()), 1, seed=0)
    for action in (UP, RIGHT):
        match.round.move(action)
    match.round.give_up()
    (mistake,) = review(match.rounds, optimum_of(match)).mistakes
    sentence = RaceReport(match).mistake_sentence(mistake)
    assert "→ right, to where a random move can send you off the cliff, when ↑ up" in sentence
