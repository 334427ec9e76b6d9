"""A level at a glance."""

from mcterm.learning.snapshot import Snapshot
from mcterm.render.board import ZOOMS, Overlay, draw_board, fitting_zoom
from mcterm.render.cell import Zoom
from mcterm.render.views import Picture
from mcterm.tui.widgets.card_table import CardTable, Seat
from mcterm.worlds.cards import Card
from mcterm.worlds.level import Level

_LARGEST = Zoom(9, 3)
_CARDS_HIGH = 16


def tallest(level: Level) -> int:
    return _LARGEST.size(*level.board.terrain.tiles.shape)[1] if level.board else _CARDS_HIGH


class Preview(CardTable):
    def show_level(self, level: Level | None, snapshot: Snapshot | None = None) -> None:
        if level is None or not self.box:
            self.put([])
        elif level.board:
            zoom = min(fitting_zoom(level, *self.box.size), _LARGEST, key=ZOOMS.index)
            self.put(draw_board(Picture(level, snapshot=snapshot), zoom, self.palette, Overlay())[0])
        else:
            self.show([Seat("dealer", [Card(10, 0)], 1)], [Seat("you", [Card(1, 1), Card(6, 3)])])
