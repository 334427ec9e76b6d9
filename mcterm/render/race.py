"""A round of a match as it is shown: the racers on the board, and a line on what just happened."""

from mcterm.game.match import Match
from mcterm.game.rounds import Round
from mcterm.render.board import Overlay
from mcterm.render.cell import Mark
from mcterm.render.drawings import drawing_of
from mcterm.render.palette import GOLD, PINK, SKY, Line, Palette
from mcterm.render.trail import MISHAPS, TRAIL_STEPS
from mcterm.support.text import number, signed
from mcterm.worlds.board import Board
from mcterm.worlds.level import Level
from mcterm.worlds.model import Event
from mcterm.worlds.referee import FINISHED, Side

# By result: 1 for your win, and −1 for the agent's.
_ROUND_VERDICTS = {1: "You take the {}", 0: "The {} is a draw", -1: "The agent takes the {}"}
_MATCH_VERDICTS = {
    1: ("★ You win the match", "good"),
    0: ("The match is a draw", "gold"),
    -1: ("The agent wins the match", "bad"),
}


def race_overlay(race: Round) -> tuple[Overlay, int]:
    """Also returns your cell."""
    board, drawing, overlay = race.level.board, drawing_of(race.level), Overlay()
    assert board
    racers = (race.rival, "◆", "·", PINK), (race.you, "●", "•", SKY)
    for side, _, footprint, colour in racers:
        for move in side.moves if race.over else side.moves[-TRAIL_STEPS:]:
            overlay.marks[int(board.cell_of[move.state])] = Mark(footprint, colour, text=footprint, glow=0.3)
        if side.moves and side.moves[-1].event in MISHAPS:
            overlay.marks[side.moves[-1].where] = MISHAPS[side.moves[-1].event]
    if not race.over:
        drawing.add_choices(overlay, race.you.state)
    for side, glyph, _, colour in racers:
        speed = drawing.speed_text(side.state) if side.playing else ""
        overlay.marks[_cell(board, side)] = Mark(glyph, colour, "all", glyph + speed)
    your_cell = _cell(board, race.you)
    if your_cell == _cell(board, race.rival):
        overlay.marks[your_cell] = Mark("●", GOLD, "all", "●◆")
    return overlay, your_cell


def _cell(board: Board, side: Side) -> int:
    ended = side.moves and side.moves[-1].event in (Event.ARRIVED, Event.PIT)
    return side.moves[-1].where if ended else int(board.cell_of[side.state])


def last_moves(race: Round, palette: Palette) -> list[Line]:
    """A line for each side, during a round."""
    return [
        [palette(f" {name} ", style, True), *_last_move(race.level, side, palette)]
        for name, side, style in (("● you  ", race.you, "accent"), ("◆ agent", race.rival, "explore"))
    ]


def _last_move(level: Level, side: Side, palette: Palette) -> Line:
    drawing, line = drawing_of(level), []
    if side.moves:
        move = side.moves[-1]
        line.append(palette(level.action_label(move.action)))
        line += [palette(f", {text}", style) for text, style in drawing.happenings(move.event, move.slipped)]
    if side.playing and (speed := drawing.speed_phrase(side.state)):
        line.append(palette(f"  {speed}", "faint"))
    return line or [palette("at the start", "faint")]


def verdict(match: Match, palette: Palette) -> list[Line]:
    """Once a round is over."""
    played = match.round
    how = f": you {_ending(played.you)}, and it {_ending(played.rival)}."
    first = [
        palette(" " + _ROUND_VERDICTS[played.result].format(match.round_name), "text", True),
        palette(how),
    ]
    if not match.over:
        return [first, [palette(f" Press enter for the next {match.round_name}.", "faint")]]
    text, style = _MATCH_VERDICTS[match.result]
    score = " to ".join(map(number, match.points))
    return [first, [palette(f" {text}, {score}.", style, True), palette(" Enter plays again.", "faint")]]


def _ending(side: Side) -> str:
    return f"earned {signed(side.score)}" if side.status == FINISHED else side.status
