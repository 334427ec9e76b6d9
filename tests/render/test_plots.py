import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mcterm.render.curve import Reference, Series, draw_curve, spans_decades
from mcterm.render.histogram import Bins, Marker, draw_histogram
from mcterm.render.palette import DARK, clipped, plain, width_of

AMOUNTS = st.floats(-1e12, 1e12)


@given(
    st.lists(AMOUNTS | st.just(-np.inf), min_size=1, max_size=30),
    st.integers(12, 60),
    st.integers(2, 9),
    st.booleans(),
)
def test_any_curve_fills_its_box(values, width, height, on):
    series = Series(np.arange(1, len(values) + 1) ** 3, np.array(values), 0, in_steps=on, is_filled=not on)
    references = [Reference(values[0], ("best possible", "best"))]
    lines = draw_curve([series], width, height, DARK, references, marks=[(1, "ε 0.1")], log_episodes=on)
    assert [width_of(line) for line in lines] == [width] * height


def test_minus_infinity_is_not_drawn_as_a_number():
    series = Series(np.arange(1, 4), np.array([-np.inf, -17, -13]), 0)
    labels = [line[:5].strip() for line in plain(draw_curve([series], 30, 5, DARK)).split("\n")[:-1]]
    assert labels == ["−13.0", "", "−17.0", "−∞"]


def test_decades_are_evenly_spaced_and_references_are_named():
    series = Series(10 ** np.arange(6), np.array([-50.0, -50, -50, -40, -30, -21]), 0)
    assert spans_decades([series])
    references = [Reference(-13, ("best possible −13", "best"))]
    lines = plain(draw_curve([series], 87, 8, DARK, references, log_episodes=True)).split("\n")
    assert "best possible −13 ┄" in lines[0]
    assert [lines[-1].index(f" {label} ") for label in ("1", "10", "100", "1k")] == [5, 21, 37, 53]


def test_steps_hold_each_value_and_do_not_pass_through_others():
    series = Series(np.array([10, 20, 30]), np.array([0.0, 1, 1]), 0, in_steps=True)
    middle_rows = plain(draw_curve([series], 46, 8, DARK)).split("\n")[1:-2]
    assert {len(row.rstrip()) for row in middle_rows} == {33}  # one riser, two thirds of the way along


@given(st.lists(AMOUNTS | st.integers(-30, 5), min_size=1, max_size=50), AMOUNTS, st.integers(16, 60))
def test_any_histogram_fills_its_box_and_counts_every_return(values, q, width):
    returns = np.array(values, float)
    assert Bins.spanning(returns, [q], width).heights(returns).sum() == len(values)
    lines = draw_histogram(returns, len(values), [Marker(q, "▲", "Q", "text")], width, 4, DARK)
    assert [width_of(line) for line in lines] == [width] * 4
    assert "▲" in plain(lines)


def test_wins_draws_and_losses_get_a_bar_each():
    returns = np.array([-1.0] * 32 + [0.0] * 8 + [1.0] * 16)
    *bars, axis = plain(draw_histogram(returns, 56, [Marker(-0.5, "▲", "Q", "text")], 30, 5, DARK)).split(
        "\n"
    )
    assert [sum(row.ljust(30)[x] == "█" for row in bars) for x in (5, 15, 25)] == [4, 1, 2]
    assert axis.index("▲") == 10


def test_text_is_clipped_between_words():
    assert clipped("the best route at this", 16) == "the best route…"
