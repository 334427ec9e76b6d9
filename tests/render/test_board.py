from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.color import ColorSystem

from mcterm.analysis.evaluation import evaluate_run
from mcterm.analysis.route import greedy_route
from mcterm.live.replay import Replay
from mcterm.render.board.episode import add_episode
from mcterm.render.board.motion import Mood, pose_of
from mcterm.render.board.overlay import Actor, Overlay, Stride
from mcterm.render.board.painter import BoardPainter
from mcterm.render.board.window import Window
from mcterm.render.board.zoom import STEPS, ZOOMS, Zoom
from mcterm.render.canvas import Canvas
from mcterm.render.drawings import drawing_of
from mcterm.render.palette import DARK, LIGHT, MONOCHROME, plain, width_of
from mcterm.render.picture import Picture
from mcterm.render.scale import Scale
from mcterm.render.views import VIEWS
from mcterm.worlds.model import Event
from tests.helpers import agent_on, level_of


def painter_of(picture, zoom, overlay=None, palette=DARK):
    window = Window.whole(picture.level.board.terrain, zoom)
    return BoardPainter(picture, window, overlay or Overlay(), drawing_of(picture.level).scenery, palette)


def text_of(picture, zoom, overlay=None, palette=DARK):
    return plain(painter_of(picture, zoom, overlay, palette).frame())


def ground_at(lines, x, y):
    return [part.style.bgcolor for part in lines[y] for _ in part.text][x]


@given(
    st.sampled_from(["cliff", "fog", "windy", "track-bend", "icy-bridge", "two-prizes"]),
    st.sampled_from([*STEPS, *ZOOMS[:30]]),
    st.sampled_from(list(VIEWS.values())),
    st.sampled_from([DARK, LIGHT, MONOCHROME]),
    st.integers(0, 80),
    st.floats(0, 1),
)
def test_any_frame_fills_its_box_exactly(name, zoom, view, palette, beat, progress):
    agent = agent_on(name, max_steps=40).train(30)
    found, overlay, drawing = evaluate_run(agent), Overlay(selected=4), drawing_of(agent.level)
    replay = Replay(found.snapshot, agent.record_episode())
    replay.seek(beat)
    drawing.add_route(overlay, greedy_route(agent.level.model, found.snapshot.policy))
    add_episode(overlay, replay, drawing)
    lines = painter_of(Picture.of(found, view), zoom, overlay, palette).frame(progress, seconds=beat)
    width, height = zoom.size(*agent.level.board.terrain.tiles.shape)
    wind_scale = 1 if name == "windy" and zoom.height else 0
    assert [width_of(line) for line in lines] == [width] * (height + wind_scale)


def test_a_cell_shows_its_arrow_value_and_visits_and_unvisited_is_not_zero():
    agent = agent_on(level_of("..G/S..", "step = 0"), alpha="1/n")
    agent.learn([((0, 0), "right", 2.5)])
    lines = text_of(Picture(agent.level, agent.snapshot()), Zoom(6, 3)).split("\n")
    assert [line[:12].split() for line in lines[1:3]] == [["2.50"], ["→1", "·"]]


def test_a_goal_is_no_penalty_and_a_tile_shows_its_own_reward():
    level = level_of("S$.G", '[tiles]\n"$" = { reward = -5 }')
    text = text_of(Picture(level), Zoom(9, 4))
    assert ("goal" in text, "−1" in text, "−5" in text) == (True, False, True)


def test_values_that_rest_on_few_returns_are_faint_and_do_not_set_the_scale():
    agent = agent_on(level_of("S...G"), alpha="1/n", initial_q=-1000)
    for column, reward, times in ((0, -9, 5), (1, -4, 5), (2, 500, 1)):
        for _ in range(times):
            agent.learn([((0, column), "right", reward)])
    painter = painter_of(Picture(agent.level, agent.snapshot()), Zoom(6, 3))
    assert (painter.scale.low, painter.scale.high) == (-9, -4)
    firm, doubtful, unvisited = (sum(ground_at(painter.frame(), x, 1).triplet) for x in (8, 14, 20))
    assert firm > doubtful > unvisited


def test_the_route_is_one_unbroken_line_in_every_view_and_hides_no_value():
    found = evaluate_run(agent_on(level_of("S..G")).train(2000))
    overlay = Overlay()
    drawing_of(found.snapshot.level).add_route(
        overlay, greedy_route(found.snapshot.level.model, found.optimal.masks)
    )
    for view in VIEWS.values():
        bare, routed = (
            text_of(Picture.of(found, view), Zoom(9, 4), each).split("\n") for each in (None, overlay)
        )
        assert routed[2][5:28] == "▶━━━━━━━━▶━━━━━━━━▶━━━━"
        assert routed[1] == bare[1]


@pytest.mark.parametrize("palette", [DARK, LIGHT], ids=["dark", "light"])
def test_floors_and_walls_stand_out_from_the_ground_in_256_colours(palette):
    lines = painter_of(Picture(level_of("S.#/..G")), Zoom(6, 3), palette=palette).frame()
    gap, floor, wall = (ground_at(lines, x, 1).downgrade(ColorSystem.EIGHT_BIT).number for x in (6, 8, 14))
    assert len({gap, floor, wall}) == 3


def test_without_colour_the_floor_has_edges_and_the_walls_are_solid():
    lines = text_of(Picture(level_of("S.#/..G")), Zoom(6, 3), palette=MONOCHROME).split("\n")
    assert (lines[0][:13], lines[1][6:18]) == ("┼─────┼─────┼", "│     │█████")


def test_covering_part_of_a_number_erases_all_of_it():
    canvas = Canvas(12, 1, MONOCHROME)
    canvas.write(0, 0, "−121", 0)
    canvas.write(6, 0, "−17", 0)
    canvas.stamp(0, 0, np.ones((1, 1), bool), 0xFFFFFF)
    assert plain(canvas.lines()).split() == ["−17"]


def poses(event, target, ends_in, slipped=False):
    """A move to the right from the middle of a 3×3 map."""
    actor = Actor("agent", "@", ends_in, Stride(4, target, (0, 1), event, slipped))
    return [pose_of(actor, 3, progress) for progress in np.linspace(0, 1, 21)]


def test_the_agent_walks_bumps_slips_falls_and_arrives():
    assert [pose.column for pose in poses(Event.MOVED, 5, 5)] == pytest.approx(np.linspace(1, 2, 21))

    bump = poses(Event.BUMPED, 4, 4)
    assert (bump[0].column, bump[-1].column) == (1, 1)
    assert 1.2 < bump[10].column < 1.5

    slip = poses(Event.MOVED, 7, 7, slipped=True)
    assert slip[10].column > 1.2
    assert slip[-1][:2] == (2, 1)

    fall = poses(Event.FELL, 5, 0)
    assert (fall[-2].column, fall[-2].size < 0.2) == (2, True)
    assert (fall[-1][:2], fall[-1].size) == ((0, 0), 1)

    assert poses(Event.ARRIVED, 5, 5)[-1].mood == Mood.CHEERING


def test_a_cars_vector_ends_where_its_speed_would_take_it():
    level = agent_on("track-bend").level
    overlay = Overlay(actors=[Actor("agent", "@", 9 * 15 + 2, speed=(-3, 2))])
    lines = text_of(Picture(level), Zoom(3, 1), overlay).split("\n")
    assert (lines[9].index("o◥o") // 3, lines[6].index("◥") // 3) == (2, 4)


@pytest.mark.parametrize("palette", [DARK, LIGHT], ids=["dark", "light"])
def test_in_256_colours_the_scale_never_comes_back_to_a_colour(palette):
    colours = Scale(0, 1).colours(np.linspace(0, 1, 48), palette).tolist()
    numbers = [
        palette.chip("", colour).style.bgcolor.downgrade(ColorSystem.EIGHT_BIT).number for colour in colours
    ]
    runs = [number for number, _ in groupby(numbers)]
    assert len(runs) == len(set(runs)) >= 4
