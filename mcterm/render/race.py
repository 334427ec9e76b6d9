"""A round of a match as it is shown: the racers on the board, and a line on what just happened."""

from mcterm.game.match import Match
from mcterm.game.rounds import FINISHED, Round, Side
from mcterm.render.board import Overlay, speed_text
from mcterm.render.cell import Mark
from mcterm.render.narration import action_text, happening
from mcterm.render.palette import GOLD, GREEN, PINK, RED, SKY, WHITE, Line, Palette
from mcterm.render.trail import MISHAPS, TRAIL_STEPS
from mcterm.support.text import number, signed
from mcterm.worlds.level import Level
from mcterm.worlds.model import Event

KEYPAD = {"7": "up-left", "8": "up", "9": "up-right", "4": "left", "5": "coast", "6": "right"}
KEYPAD |= {"1": "down-left", "2": "down", "3": "down-right"}
_LANDINGS: dict[int, str] = {Event.CRASHED: RED, Event.ARRIVED: GREEN}


def race_overlay(race: Round) -> tuple[Overlay, int]:
    """Also returns your cell."""
    level, overlay = race.level, Overlay()
    assert level.board
    marks, racers = overlay.marks, ((race.rival, "◆", PINK), (race.you, "●", SKY))
    for side, _, colour in racers:
        for move in side.moves if race.over else side.moves[-TRAIL_STEPS:]:
            trace = "·" if side is race.rival else "•"
            marks[int(level.board.cell_of[move.state])] = Mark(trace, colour, text=trace, glow=0.3)
        if side.moves and side.moves[-1].event in MISHAPS:
            marks[side.moves[-1].where] = MISHAPS[side.moves[-1].event]
    if level.kind == "racetrack" and not race.over:
        overlay.states[_cell(level, race.you)] = race.you.state
        for digit, name in KEYPAD.items():
            outcome = race.you.state, level.actions.index(name), 0
            if level.model.legal[outcome[:2]]:
                colour = _LANDINGS.get(int(level.model.event[outcome]), WHITE)
                marks[int(level.model.where[outcome])] = Mark(digit, colour, "all", digit)
    for side, glyph, colour in racers:
        speed = speed_text(level, side.state) if level.kind == "racetrack" and side.playing else ""
        marks[_cell(level, side)] = Mark(glyph, colour, "all", glyph + speed)
    if (cell := _cell(level, race.you)) == _cell(level, race.rival):
        marks[cell] = Mark("●", GOLD, "all", "●◆")
    return overlay, cell


def _cell(level: Level, side: Side) -> int:
    assert level.board
    ended = side.moves and side.moves[-1].event in (Event.ARRIVED, Event.PIT)
    return side.moves[-1].where if ended else int(level.board.cell_of[side.state])


def commentary(match: Match, palette: Palette) -> list[Line]:
    current = match.round
    if current.over:
        unit = "hand" if match.at_cards else "round"
        verdict = {1: f"You take the {unit}", 0: f"The {unit} is a draw", -1: f"The agent takes the {unit}"}
        how = f": you {_ending(current.you)}, and it {_ending(current.rival)}."
        lines = [[palette(f" {verdict[current.result]}", "text", True), palette(how)]]
        if not match.over:
            return [*lines, [palette(f" Press enter for the next {unit}.", "faint")]]
        winner = {
            1: ("★ You win the match", "good"),
            0: ("The match is a draw", "gold"),
            -1: ("The agent wins the match", "bad"),
        }
        text, style = winner[match.result]
        score = " to ".join(map(number, match.points))
        return [*lines, [palette(f" {text}, {score}.", style, True), palette(" Enter plays again.", "faint")]]
    if match.at_cards:
        return [[palette(" Hit or stick?")]]
    return [
        [palette(f" {name} ", style, True), *_last_move(current, side, palette)]
        for name, side, style in (("● you  ", current.you, "accent"), ("◆ agent", current.rival, "explore"))
    ]


def _ending(side: Side) -> str:
    return f"earned {signed(side.score)}" if side.status == FINISHED else side.status


def _last_move(race: Round, side: Side, palette: Palette) -> Line:
    level, line = race.level, []
    if side.moves:
        move = side.moves[-1]
        events = happening(level, move.event, move.slipped)
        line = [
            palette(action_text(level, move.action)),
            *(palette(f", {text}", style) for text, style in events),
        ]
    if level.kind == "racetrack" and side.playing:
        line.append(palette("  speed ↑{} →{}".format(*level.labels[side.state, 2:].tolist()), "faint"))
    return line or [palette("at the start", "faint")]
