from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mcterm
from mcterm.worlds.bundled import BUNDLED, bundled_path
from mcterm.worlds.kinds.blackjack import dealing
from mcterm.worlds.kinds.blackjack.cards import BUST, NATURAL, Card, Hand, hand_of, payoff, play_dealer
from mcterm.worlds.kinds.blackjack.states import TRUE_STATES, state_of
from tests.helpers import level_of, outcomes

TRACK = 'kind = "racetrack"\nslip = 0'


def hand(*values):
    return hand_of([Card(value, 0) for value in values])


def test_every_level_file_is_listed():
    assert {path.stem for path in bundled_path("cliff").parent.glob("*.txt")} >= set(BUNDLED)


@pytest.mark.parametrize("name", BUNDLED)
def test_chances_add_up(name):
    model = mcterm.load_level(name).model
    assert np.allclose(model.chance.sum(axis=2), 1)
    assert model.start_chance.sum() == pytest.approx(1)


def test_the_cliff_costs_100_and_restarts():
    assert outcomes(mcterm.load_level("cliff"), (3, 0), "right") == [(1, "restart", -100)]


def test_walls_and_edges_stop_a_move_and_pay_the_step():
    level = level_of("S#/.G", "step = -2")
    assert outcomes(level, (0, 0), "right") == outcomes(level, (0, 0), "up") == [(1, (0, 0), -2)]
    assert level.states == [(0, 0), (1, 0)]


def test_a_slip_goes_half_to_each_side():
    found = outcomes(level_of("..G/.S./...", "slip = 0.2"), (1, 1), "up")
    assert sorted(found) == [(0.1, (1, 0), -1), (0.1, (1, 2), -1), (0.8, (0, 1), -1)]


def test_wind_pushes_by_the_column_being_left():
    level = level_of("..G/.../S..", "wind = [0, 2, 0]")
    assert outcomes(level, (2, 0), "right") == [(1, (2, 1), -1)]
    assert outcomes(level, (2, 1), "left") == [(1, (0, 0), -1)]


def test_a_pit_is_never_a_shortcut():
    assert outcomes(level_of("XSG"), (0, 1), "left") == [(1, "end", -100)]
    assert outcomes(level_of("XS" + "." * 197 + "G"), (0, 1), "left") == [(1, "end", -200)]


def test_fog_cells_share_one_row():
    level = mcterm.load_level("fog")
    assert level.states.count("fog") == 1
    assert level.observation_of((1, 0)) == level.observation_of((1, 2)) == level.observation_of("fog")


@pytest.mark.parametrize(
    ("cards", "total", "soft"),
    [((1, 5), 16, True), ((1, 1), 12, True), ((2, 9, 1), 12, False), ((1, 10, 1), 12, False)],
)
def test_aces(cards, total, soft):
    assert hand(*cards)[:2] == (total, soft)


@pytest.mark.parametrize(
    ("rule", "dealer", "paid"),
    [("wins", 21, 1), ("wins", NATURAL, 0), ("plain", 21, 0), ("pays", 20, 1.5), ("pays", 21, 0)],
)
def test_naturals(rule, dealer, paid):
    assert payoff(hand(1, 10), dealer, rule) == paid


def test_the_dealer_and_soft_17():
    for hits, length in ((False, 2), (True, 3)):
        assert len(play_dealer(Card(1, 0), iter([Card(6, 0), Card(2, 0)]), hits)) == length


def test_dealt_cards_match_the_state_and_follow_the_deck():
    random = Random(0)
    for state, (held, dealer) in enumerate(TRUE_STATES):
        cards, shown = dealing.opening(state, random)
        assert state_of(hand_of(cards), shown.value) == state, (held, dealer)
    # Hard 16 is 10+6 in 8 ways of 169, 9+7 in 2 and 8+8 in 1.
    sixteen = state_of(Hand(16, False, 2), 10)
    highest = Counter(max(card.value for card in dealing.opening(sixteen, random)[0]) for _ in range(3000))
    assert [highest[value] / 3000 for value in (10, 9, 8)] == pytest.approx(
        [8 / 11, 2 / 11, 1 / 11], abs=0.03
    )
    rules = mcterm.load_level("blackjack").house_rules
    assert hand_of(dealing.dealer_hand(rules, Card(6, 0), BUST, random)).bust


def test_the_whole_path_of_a_move_decides():
    assert outcomes(level_of("S.F", TRACK), (0, 0, 0, 3), "coast") == [(1, "end", -1)]
    blocked = level_of("..FF/S#.F", TRACK)
    assert outcomes(blocked, (1, 0, 0, 2), "coast") == [(1, "restart", -1)]


def test_only_legal_accelerations_count():
    level = level_of("...F/S...", 'kind = "racetrack"')
    at_rest = mcterm.Agent(level, epsilon=1).probabilities((1, 0, 0, 0))
    assert {name for name, chance in zip(level.actions, at_rest, strict=True) if chance} == {
        "up",
        "right",
        "up-right",
    }
    assert at_rest.max() == pytest.approx(1 / 3)
    assert outcomes(level, (1, 0, 0, 0), "right") == [(0.9, (1, 1, 0, 1), -1), (0.1, (1, 0, 0, 0), -1)]


def test_speeds_go_negative_only_where_a_track_needs_it():
    assert mcterm.load_level("track-bend").labels.min() == 0
    assert level_of("F.S", TRACK).labels.min() == -4


@given(st.text("...#", min_size=23, max_size=23), st.permutations(range(25)))
def test_a_track_gets_negative_speeds_exactly_when_it_has_no_way_without(ground, order):
    cells = [("SF" + ground)[place] for place in order]
    rows = "/".join("".join(cells[first : first + 5]) for first in range(0, 25, 5))

    def lowest_speed(header):
        try:
            return level_of(rows, f"{TRACK}\n{header}").labels.min()
        except mcterm.InputError:
            return None

    forwards = lowest_speed("reverse = false")
    assert lowest_speed("") == (lowest_speed("reverse = true") if forwards is None else forwards)


@pytest.mark.parametrize(
    ("rows", "steps", "chance"),
    [
        ("SG", 2, 1 - (3 / 4) ** 2),
        ("XSG", 200, 1 / 2),
        ("CSG", 2, 1 - (3 / 4) ** 2),  # a fall returns to the start
        ("S.G", 2, 1 / 16),
    ],
)
def test_the_chance_that_a_random_walk_arrives(rows, steps, chance):
    assert level_of(rows).model.chance_of_best_goal(steps) == pytest.approx(chance)
