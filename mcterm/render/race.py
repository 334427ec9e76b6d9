"""A round of a match on the board: the two racers, or one of your mistakes."""

from collections.abc import Sequence

from mcterm.game.review import Mistake
from mcterm.game.rounds import Round
from mcterm.render.board.episode import MISHAP, TRAIL_STEPS
from mcterm.render.board.overlay import Actor, Link, Overlay
from mcterm.render.drawings import board_drawing_of
from mcterm.render.drawings.board import BoardDrawing
from mcterm.render.match_report import RIGHT, RIVAL, WRONG, YOU
from mcterm.worlds.model import END, MISHAPS, Event
from mcterm.worlds.referee import Move, Side


def race_overlay(race: Round) -> tuple[Overlay, int]:
    """Also returns your cell."""
    drawing, overlay = board_drawing_of(race.level), Overlay()
    rival = _add_side(overlay, race, race.rival, drawing, *RIVAL)
    you = _add_side(overlay, race, race.you, drawing, *YOU)
    if not race.over:
        drawing.add_choices(overlay, race.you.state)
    if you.cell == rival.cell:
        rival, you = rival._replace(side=1), you._replace(side=-1)
    elif rival.cell in overlay.choices:
        rival = rival._replace(side=-1)
    overlay.actors = [rival, you]
    return overlay, you.cell


def mistake_overlay(mistake: Mistake) -> tuple[Overlay, int]:
    """You as you stood, with the way that you came, the move that you chose and the better one.

    Also returns your cell.
    """
    level, state = mistake.round.level, mistake.state
    drawing, overlay = board_drawing_of(level), Overlay()
    glyph, colour = YOU
    before = mistake.round.you.moves[: mistake.move - 1]
    overlay.trail = _links(before[-TRAIL_STEPS:], drawing, colour, fade=0.8)
    for action, sign, ink in ((mistake.action, WRONG, "bad"), (mistake.better, RIGHT, "good")):
        overlay.trail.append(drawing.link(state, action, int(level.model.where[state, action, 0]), ink))
        overlay.signposts.append(drawing.signpost(state, action, sign + level.glyphs[action], ink))
    you = drawing.actor(colour, glyph, state, None)
    overlay.actors = [you._replace(shows_speed=False)]
    return overlay, you.cell


def _add_side(
    overlay: Overlay, race: Round, side: Side, drawing: BoardDrawing, glyph: str, colour: str
) -> Actor:
    """Adds its trail, and returns its actor."""
    links = _links(side.moves if race.over else side.moves[-TRAIL_STEPS:], drawing, colour, fade=0.2)
    overlay.trail += links[:-1]
    overlay.fresh_trail += links[-1:]
    if not side.moves:
        return drawing.actor(colour, glyph, side.state, None)
    move = side.moves[-1]
    if move.event in MISHAPS:
        overlay.marks[move.where] = MISHAP
    is_thwarted = move.slipped or move.in_place_of is not None
    stride = drawing.stride(move.state, move.chosen, move.where, move.event, is_thwarted)
    state = END if move.event in (Event.ARRIVED, Event.PIT) else side.state
    if len(side.moves) < len(race.you.moves):  # it finished earlier, and must not make its last move again
        stride = stride._replace(source=stride.target, slipped=False)
    return drawing.actor(colour, glyph, state, stride)


def _links(moves: Sequence[Move], drawing: BoardDrawing, colour: str, fade: float) -> list[Link]:
    """A random move has the colour that it has while the agent learns."""
    return [
        drawing.link(
            move.state, move.action, move.where, colour if move.in_place_of is None else "explore", fade
        )
        for move in moves
    ]
