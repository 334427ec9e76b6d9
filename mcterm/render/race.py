"""A round of a match as it is shown: the racers on the board, and a line on what just happened."""

from mcterm.game.match import Match
from mcterm.game.rounds import Round
from mcterm.render.board.episode import MISHAP, TRAIL_STEPS
from mcterm.render.board.overlay import Actor, Overlay
from mcterm.render.drawings import board_drawing_of
from mcterm.render.drawings.board import BoardDrawing
from mcterm.render.palette import Line, Palette
from mcterm.support.text import number, signed
from mcterm.worlds.model import END, MISHAPS, Event
from mcterm.worlds.referee import FINISHED, Side

# A glyph and a colour for each side.
YOU, RIVAL = ("●", "accent"), ("@", "agent")
# By result: 1 for your win, and −1 for the agent's.
_ROUND_VERDICTS = {1: "You take the {}", 0: "The {} is a draw", -1: "The agent takes the {}"}
_MATCH_VERDICTS = {
    1: ("★ You win the match", "good"),
    0: ("The match is a draw", "text"),
    -1: ("The agent wins the match", "bad"),
}


def race_overlay(race: Round) -> tuple[Overlay, int]:
    """Also returns your cell."""
    drawing, overlay = board_drawing_of(race.level), Overlay()
    rival = _add_side(overlay, race, race.rival, drawing, *RIVAL)
    you = _add_side(overlay, race, race.you, drawing, *YOU)
    if you.cell == rival.cell:
        rival, you = rival._replace(side=1), you._replace(side=-1)
    overlay.actors = [rival, you]
    if not race.over:
        drawing.add_choices(overlay, race.you.state)
    return overlay, you.cell


def _add_side(
    overlay: Overlay, race: Round, side: Side, drawing: BoardDrawing, glyph: str, colour: str
) -> Actor:
    """Adds its trail, and returns its actor."""
    shown = side.moves if race.over else side.moves[-TRAIL_STEPS:]
    links = [drawing.link(move.state, move.action, move.where, colour, fade=0.2) for move in shown]
    overlay.trail += links[:-1]
    overlay.fresh_trail += links[-1:]
    if not side.moves:
        return drawing.actor(colour, glyph, side.state, None)
    move = side.moves[-1]
    if move.event in MISHAPS:
        overlay.marks[move.where] = MISHAP
    stride = drawing.stride(*move[:2], move.where, move.event, move.slipped)
    state = END if move.event in (Event.ARRIVED, Event.PIT) else side.state
    if len(side.moves) < len(race.you.moves):  # it finished earlier, and must not make its last move again
        stride = stride._replace(source=stride.target, slipped=False)
    return drawing.actor(colour, glyph, state, stride)


def last_moves(race: Round, palette: Palette) -> list[Line]:
    """A line for each side, during a round."""
    drawing = board_drawing_of(race.level)
    return [
        [palette(f"{glyph} {name} ", colour, True), *_last_move(drawing, side, palette)]
        for name, side, (glyph, colour) in (("you  ", race.you, YOU), ("agent", race.rival, RIVAL))
    ]


def _last_move(drawing: BoardDrawing, side: Side, palette: Palette) -> Line:
    line = []
    if side.moves:
        move = side.moves[-1]
        line.append(palette(drawing.deed(move.action)))
        line += [palette(f", {text}", style) for text, style in drawing.happenings(move.event, move.slipped)]
    if side.playing and (speed := drawing.speed_phrase(side.state)):
        line.append(palette(f"  {speed}", "faint"))
    return line or [palette("at the start", "faint")]


def verdict(match: Match, palette: Palette) -> list[Line]:
    """Once a round is over."""
    played = match.round
    how = f": you {_ending(played.you)}, and it {_ending(played.rival)}."
    first = [
        palette(_ROUND_VERDICTS[played.result].format(match.round_name), "text", True),
        palette(how),
    ]
    if not match.over:
        return [first, [palette(f"Press enter for the next {match.round_name}.", "faint")]]
    text, style = _MATCH_VERDICTS[match.result]
    score = " to ".join(map(number, match.points))
    return [first, [palette(f"{text}, {score}.", style, True), palette(" Enter plays again.", "faint")]]


def _ending(side: Side) -> str:
    return f"earned {signed(side.score)}" if side.status == FINISHED else side.status
