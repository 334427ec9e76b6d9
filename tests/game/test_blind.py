from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcterm.game.campaign.blind import BlindGame
from mcterm.game.campaign.loading import load_challenge

WAYS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}


def shortest_route(rows):
    """By a search of the map's text, around walls and pits."""
    tiles = {(row, column): tile for row, line in enumerate(rows) for column, tile in enumerate(line)}
    routes = {place: [] for place, tile in tiles.items() if tile == "S"}
    queue = list(routes)
    for row, column in queue:
        if tiles[row, column] == "G":
            return routes[row, column]
        for way, (down, right) in WAYS.items():
            place = row + down, column + right
            if tiles.get(place, "#") not in "#X" and place not in routes:
                routes[place] = [*routes[row, column], way]
                queue.append(place)
    return None


def key_for(game, way):
    return game.actions.index(game.level.action_of(way))


@settings(max_examples=20)
@given(st.integers(0, 10_000))
def test_every_fresh_world_can_be_won_and_its_best_route_earns_three_stars(seed):
    game = BlindGame(load_challenge("in-the-dark"), Random(seed))
    route = shortest_route(game.level.spec.rows)
    assert len(route) >= 3
    assert sorted("".join(game.level.spec.rows)) == sorted("S.#...X.G")
    for way in route * 4:
        assert not game.is_over
        game.press(key_for(game, way))
    verdict, steps = game.verdict(), len(route) - 1
    assert (game.is_over, verdict.stars) == (True, 3)
    assert verdict.yours.value == verdict.best == 10 - steps


@pytest.mark.parametrize("name", ["in-the-dark", "lost-again"])
def test_worlds_and_keys_differ_and_rooms_are_named_as_they_are_found(name):
    games = [BlindGame(load_challenge(name), Random(seed)) for seed in range(10)]
    assert len({game.level.spec.rows for game in games}) > 5
    assert len({tuple(game.actions) for game in games}) > 5
    assert {game.room for game in games} == {"A"}


def test_a_player_who_never_arrives_fails_even_if_the_learner_does_too():
    for seed in range(10):
        game = BlindGame(load_challenge("in-the-dark"), Random(seed))
        while not game.is_over:
            game.press(0)  # the goal is three moves away or more, so never in a straight line
        assert game.verdict().stars == 0
        assert -25 < game.verdict().yours.value <= -10  # 15 steps at −1, or fewer and then the pit
