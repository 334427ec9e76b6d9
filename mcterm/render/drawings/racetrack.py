"""A racetrack: a board on which the car has a speed, and a move crosses several cells."""

from mcterm.render.board import KEYPAD, Overlay
from mcterm.render.cell import Mark
from mcterm.render.drawings.board import BoardDrawing
from mcterm.render.palette import GOLD, GREEN, RED, WHITE
from mcterm.worlds.kinds.racetrack import crossed
from mcterm.worlds.model import Event

_LANDING_COLOURS: dict[int, str] = {Event.CRASHED: RED, Event.ARRIVED: GREEN}


class RacetrackDrawing(BoardDrawing):
    how_to_play = "Each key changes your speed. Digits on the track show where each one lands; 5 coasts."
    slip_phrase = "the pedal fails"
    arrows_show_the_route = False  # they are accelerations

    def add_route_move(self, overlay: Overlay, cell: int, state: int, action: int) -> None:
        width = self.board.terrain.width
        overlay.marks[cell] = Mark("●", GOLD, "all", self.speed_text(state))
        row, column = divmod(cell, width)
        landing_row, landing_column = divmod(int(self.level.model.where[state, action, 0]), width)
        for down, right in crossed(landing_row - row, landing_column - column)[:-1]:
            overlay.marks.setdefault(cell + down * width + right, Mark("·", GOLD, "arrow", "·"))

    def add_choices(self, overlay: Overlay, state: int) -> None:
        model = self.level.model
        overlay.states[int(self.board.cell_of[state])] = state
        for digit, name in KEYPAD.items():
            action = self.level.actions.index(name)
            if model.legal[state, action]:
                colour = _LANDING_COLOURS.get(int(model.event[state, action, 0]), WHITE)
                overlay.marks[int(model.where[state, action, 0])] = Mark(digit, colour, "all", digit)

    def speed_text(self, state: int) -> str:
        up, right = self._speed(state)
        return f"{abs(up)}{abs(right)}"

    def speed_phrase(self, state: int) -> str:
        up, right = self._speed(state)
        return f"speed ↑{up} →{right}"

    def _speed(self, state: int) -> list[int]:
        return list(self.level.labels[state, 2:].tolist())
