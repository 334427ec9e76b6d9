"""The campaign's challenges can be won, by skill. This file holds their solutions."""

import re
from collections import Counter
from functools import cache

import pytest

from mcterm.game.campaign.building import Site
from mcterm.game.campaign.challenge import MOST_STARS
from mcterm.game.campaign.challenge_file import challenge_from_file
from mcterm.game.campaign.chapters import CHAPTERS
from mcterm.game.campaign.crowd import Attempt
from mcterm.game.campaign.loading import CAMPAIGN, campaign_path
from mcterm.live.setting_input import DIALS

OTHER_SEEDS = 1000

# The one setting that may change, its solution, and every value on offer that earns a star.
TUNES = {
    "heads-or-tails": ("alpha", 0.01, [0.005, 0.01, 0.02]),
    "the-far-end": ("alpha", "1/n", ["1/n", "2/n"]),
    "creature-of-habit": ("epsilon", 0.5, [0.4, 0.5, 0.7]),
    "mind-the-gap": ("epsilon", 0.2, [0.15, 0.2, 0.3]),
    "house-money": ("epsilon", 0.05, [0.02, 0.05, 0.1]),
    "first-impressions": ("alpha", "10/n", ["5/n", "10/n", "20/n"]),
    "high-hopes": ("alpha", 0.2, [0.1, 0.2, 0.5]),
    "worth-the-wait": ("gamma", 0.98, [0.95, 0.98, 0.99]),
    "second-best": ("gamma", 0.8, [0.7, 0.8, 0.85]),
    "seeing-double": ("method", "on-policy", ["on-policy"]),
    "the-long-way-home": ("method", "sarsa", ["sarsa"]),
    "on-the-edge": ("method", "q-learning", ["q-learning"]),
}

# Pieces by row and column: a solution, and a likely first try that fails.
BUILDS = {
    "out-of-sight": ({(1, 4): "#", (2, 3): "#"}, {(0, 4): "#", (4, 2): "#"}),
    "out-of-the-way": ({(1, 3): "#", (2, 2): "#"}, {(2, 2): "#", (2, 4): "#"}),
    "thin-ice": ({(2, 2): "#", (3, 1): "#"}, {(3, 1): "#", (3, 5): "#"}),
    "the-coin-farm": ({(0, 3): "#", (1, 2): "%", (1, 4): "%"}, {(1, 2): "%", (1, 4): "%"}),
}


@cache
def challenge_of(name):
    return challenge_from_file(campaign_path(name), name)


def offered(name):
    challenge, setting = challenge_of(name), TUNES[name][0]
    return challenge.choices.get(setting) or DIALS[setting].notches


@cache
def stars_at(name, value, first_seed=0):
    return Attempt(challenge_of(name), {TUNES[name][0]: value}, first_seed=first_seed).result().stars


def passing(name):
    return [value for value in offered(name) if stars_at(name, value)]


def stars_with(name, pieces, first_seed=0):
    challenge = challenge_of(name)
    site, width = Site(challenge), len(challenge.level.spec.rows[0])
    for (row, column), symbol in pieces.items():
        site.place(row * width + column, symbol)
    return Attempt(challenge, {}, site.level, first_seed).result().stars


def test_the_chapters_list_every_file_once():
    files = campaign_path(CAMPAIGN[0]).parent.glob("*.txt")
    assert sorted(CAMPAIGN) == sorted(path.stem for path in files)
    assert len(CAMPAIGN) >= 16
    assert all(CHAPTERS.values())
    assert challenge_of(CAMPAIGN[0]).type == "lesson"


def test_every_tune_and_build_has_a_solution_here():
    assert set(TUNES) == {name for name in CAMPAIGN if challenge_of(name).type == "tune"}
    assert set(BUILDS) == {name for name in CAMPAIGN if challenge_of(name).type == "build"}


@pytest.mark.parametrize("name", CAMPAIGN)
def test_the_words_are_short(name):
    challenge = challenge_of(name)
    assert 0 < len(challenge.title) <= 22
    assert all(0 < len(words) <= 150 for words in (challenge.brief, challenge.hint, challenge.why))
    assert len(re.findall(r"[.?!](?: |$)", challenge.brief)) == 2
    assert len(re.findall(r"[.?!](?: |$)", challenge.why)) in (1, 2)


@pytest.mark.parametrize("name", CAMPAIGN)
def test_the_map_fits_on_the_screen(name):
    rows = challenge_of(name).level.spec.rows
    assert len(rows) <= 5
    assert all(len(row) <= (9 if name in BUILDS else 12) for row in rows)


@pytest.mark.parametrize("name", TUNES)
def test_a_tune_starts_on_a_notch_that_fails(name):
    challenge, setting = challenge_of(name), TUNES[name][0]
    start = challenge.level.spec.agent[setting]
    assert challenge.may_change == (setting,)
    assert start in offered(name)
    assert stars_at(name, start) == 0


@pytest.mark.parametrize("name", TUNES)
def test_a_tunes_solution_earns_three_stars(name):
    solution = TUNES[name][1]
    assert solution in offered(name)
    assert stars_at(name, solution) == MOST_STARS


@pytest.mark.parametrize("name", [name for name in TUNES if TUNES[name][0] in DIALS])
def test_a_solutions_neighbours_pass(name):
    notches = offered(name)
    place = notches.index(TUNES[name][1])
    assert all(stars_at(name, value) for value in notches[max(place - 1, 0) : place + 2])


@pytest.mark.parametrize("name", TUNES)
def test_a_tunes_solution_passes_on_other_seeds(name):
    assert stars_at(name, TUNES[name][1], OTHER_SEEDS)


@pytest.mark.parametrize("name", TUNES)
def test_nothing_passes_outside_a_tunes_window(name):
    assert passing(name) == TUNES[name][2]


def test_no_one_choice_of_settings_passes_more_than_a_third():
    """Each challenge takes one setting, so the best choice is the best value of each setting in turn.

    A value that a challenge does not offer leaves it at its start, which fails.
    """
    passes = {setting: Counter() for setting, _, _ in TUNES.values()}
    for name, (setting, _, _) in TUNES.items():
        passes[setting].update(passing(name))
    assert 3 * sum(max(counts.values()) for counts in passes.values()) <= len(TUNES)


@pytest.mark.parametrize("name", BUILDS)
def test_a_build_fails_at_the_start_and_with_pieces_in_the_wrong_place(name):
    assert stars_with(name, {}) == 0
    assert stars_with(name, BUILDS[name][1]) == 0


@pytest.mark.parametrize("name", BUILDS)
def test_a_builds_solution_earns_three_stars_and_passes_on_other_seeds(name):
    assert stars_with(name, BUILDS[name][0]) == MOST_STARS
    assert stars_with(name, BUILDS[name][0], OTHER_SEEDS)
