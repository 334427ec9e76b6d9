"""A racetrack: a board on which the car has a speed, and a move crosses several cells."""

from mcterm.render.board.overlay import Link, Mark, Overlay, Signpost
from mcterm.render.board.terrain import Scenery
from mcterm.render.drawings.board import BoardDrawing
from mcterm.render.palette import Line, Palette
from mcterm.worlds.board import COAST, KEYPAD
from mcterm.worlds.model import END, Event

_LANDING_COLOURS: dict[int, str] = {Event.CRASHED: "bad", Event.ARRIVED: "reward"}


class RacetrackDrawing(BoardDrawing):
    how_to_play = "Each key changes your speed. Digits on the track show where each one lands; 5 coasts."
    slip_phrase = "the pedal failed"
    slip_label = "of pushes fail"
    slip_rule = "{:.0%} of pushes fail, and the car coasts. You both have the same luck."
    arrows_show_the_route = False  # they are accelerations

    @property
    def scenery(self) -> Scenery:
        return Scenery(is_a_track=True)

    def picture_key(self, palette: Palette) -> list[tuple[Line, str]]:
        return [
            (
                [palette.chip("o▶o", palette.agent), palette("⠤⠒▶", "agent")],
                "the car, and where its speed would take it next",
            ),
            ([palette("↗ ○")], "the best push at the cell's usual speed; ○ is coasting"),
            *super().picture_key(palette),
        ]

    def state_title(self, observation: int) -> str:
        return f"{self.level.short_state_name(observation)} {self.speed_phrase(observation)}"

    def deed(self, action: int) -> str:
        if self.level.actions[action] == COAST:
            return "coasted"
        return f"pushed {self.level.action_label(action)}"

    def speed(self, state: int) -> tuple[int, int]:
        if state == END:
            return 0, 0
        up, right = self.level.labels[state, 2:].tolist()
        return -up, right

    def speed_phrase(self, state: int) -> str:
        down, right = self.speed(state)
        return f"speed ↑{-down}→{right}"

    def link(self, state: int, action: int, target: int, colour: str, fade: float = 0.0) -> Link:
        """Its tracks are dim, so that they are not taken for its speed."""
        fade = max(fade, 0.6) if colour == "agent" else fade
        return super().link(state, action, target, colour, fade)._replace(is_straight=True)

    def signpost(self, state: int, action: int, text: str, colour: str) -> Signpost:
        """It stands where the car would land."""
        return Signpost(int(self.level.model.where[state, action, 0]), (0, 0), text, colour)

    def route_mark(self, action: int) -> Mark:
        return Mark("●", "good")

    def add_choices(self, overlay: Overlay, state: int) -> None:
        model = self.level.model
        overlay.states[int(self.board.cell_of[state])] = state
        for digit, name in KEYPAD.items():
            action = self.level.actions.index(name)
            if model.legal[state, action]:
                colour = _LANDING_COLOURS.get(int(model.event[state, action, 0]), "accent")
                overlay.choices[int(model.where[state, action, 0])] = Mark(digit, colour, is_chip=True)
