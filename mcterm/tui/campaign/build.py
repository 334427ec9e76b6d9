"""A `build` challenge: place a few tiles, so that the agents do what is wanted."""

from collections.abc import Mapping
from typing import Any, ClassVar

from textual.app import ComposeResult

from mcterm.game.campaign.building import Site
from mcterm.game.campaign.challenge import Challenge
from mcterm.render.board.description import describe_tile
from mcterm.render.board.terrain import swatch
from mcterm.tui.campaign.base import LEAVING_KEYS
from mcterm.tui.campaign.crowd import ATTEMPT_KEYS, CrowdScreen
from mcterm.tui.keys import KeysByTask, arrow_keys, bindings_of, key
from mcterm.tui.widgets.panel import Panel
from mcterm.tui.worlds.base import WorldView
from mcterm.tui.worlds.board import BoardView
from mcterm.worlds.level import Level


class BuildScreen(CrowdScreen):
    ABOUT = (
        "Put your pieces on bare floor, and a crowd of agents learns the level that you have made. They do "
        "not know what you want: they only want reward. A cell marked ✖ is one that they must keep off."
    )
    DEFAULT_CSS = """
    BuildScreen #field WorldView {
        height: 1.7fr;
    }
    """
    KEYS: ClassVar[KeysByTask] = {
        "Build": [
            *arrow_keys("select", "Select a cell", "move"),
            key("space", "place", "space", "Place a piece, or take it back", "place"),
            key("tab", "next_piece", "tab", "Another kind of piece", "choose"),
            *ATTEMPT_KEYS,
        ],
        **LEAVING_KEYS,
    }
    BINDINGS: ClassVar = bindings_of(KEYS)

    def __init__(self, challenge: Challenge, settings: Mapping[str, Any]) -> None:
        board, level = BoardView(), challenge.level
        super().__init__(challenge, settings, board)
        assert level.board
        self.site, self.pieces = Site(challenge), Panel(id="pieces", classes="framed")
        self.pieces.styles.height = len(self.site.kinds) + 2
        self._piece = self.site.kinds[0]
        board.select(int(level.board.cell_of[level.model.starts[0]]))

    @property
    def level(self) -> Level:
        return self.site.level

    def compose_controls(self) -> ComposeResult:
        yield self.pieces

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "next_piece":
            return len(self.site.kinds) > 1
        return super().check_action(action, parameters)

    def draw_controls(self) -> str:
        palette, site = self.palette, self.site
        self.pieces.entitle("your pieces")
        self.pieces.put(
            [
                [
                    palette("▸ " if symbol == self._piece else "  ", "accent"),
                    swatch(site.tile(symbol).role, palette),
                    palette(f" {site.name_of(symbol)}", bold=symbol == self._piece),
                    palette(f", {site.left(symbol)} left", "faint"),
                ]
                for symbol in site.kinds
            ]
        )
        yours = " You put it there: space takes it back." if self.world.place in site.placed else ""
        return describe_tile(self.level, self.world.place) + yours

    def on_world_view_pressed(self, event: WorldView.Pressed) -> None:
        if not event.is_a_drag:
            self.world.select(event.place)
            with self.reporting():
                self.action_place()

    def action_select(self, way: str) -> None:
        self.world.move_selection(self.level, way)
        self.clear_messages()
        self.redraw()

    def action_place(self) -> None:
        if self._is_running:
            return
        if self.world.place in self.site.placed:
            self.site.take_back(self.world.place)
        else:
            self.site.place(self.world.place, self._piece)
        self.after_change()

    def action_next_piece(self) -> None:
        kinds = self.site.kinds
        self._piece = kinds[(kinds.index(self._piece) + 1) % len(kinds)]
        self.redraw()
