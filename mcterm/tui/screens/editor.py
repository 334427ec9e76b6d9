"""Painting a level while its learner waits."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from mcterm.game.editing import Draft
from mcterm.live.session import Session
from mcterm.render.board.description import describe_tile
from mcterm.render.board.terrain import swatch
from mcterm.render.palette import Palette, clipped
from mcterm.render.picture import Picture
from mcterm.support.text import slug
from mcterm.tui.keys import EVERYWHERE, ZOOM_KEYS, KeysByTask, arrow_keys, bindings_of, key
from mcterm.tui.screens.base import BaseScreen
from mcterm.tui.screens.prompt import confirm_overwrite
from mcterm.tui.worlds.base import Scene, WorldView
from mcterm.tui.worlds.board import BoardView
from mcterm.worlds.level import Level

_TILE_KEYS = {"wall": "w", "floor": "f", "cliff": "c", "pit": "x", "goal": "g", "start": "s", "fog": "o"}
_WINDS = {"wind up": 1, "wind down": -1}
_BRUSH_KEYS = _TILE_KEYS | {"wind up": "+", "wind down": "-"}
_PROPERTY_KEYS = {"rename": "n", "resize": "d", "slip": "l", "reward": "r"}


class EditorScreen(BaseScreen):
    ABOUT = (
        "Click a brush and paint with the mouse, or press a brush's key to paint the selected cell. Wind "
        "takes a whole column. To move the start or the goal, paint a new one and then floor over the old. "
        "The agent keeps the Q values of every cell that it can still stand in. Enter goes back to it, and "
        "from there o goes home."
    )
    KEYS: ClassVar[KeysByTask] = {
        "Paint": [
            *arrow_keys("select", "Select a cell", "move"),
            key("space", "paint('')", "space", "Paint with the brush", "paint"),
            *(
                key(letter, f"paint('{role}')", letter, f"Paint {role}")
                for role, letter in _TILE_KEYS.items()
            ),
            key("plus,equals_sign", "paint('wind up')", "+", "More wind up this column"),
            key("minus,underscore", "paint('wind down')", "-", "More wind down it"),
            key("u,ctrl+z", "undo", "u", "Undo", "undo"),
            *ZOOM_KEYS,
        ],
        "Change the level": [
            key("r", "reward", "r", "Set this tile's reward"),
            key("l", "slip", "l", "Set the chance of a slip"),
            key("n", "rename", "n", "Rename the level"),
            key("d", "resize", "d", "Resize the level"),
        ],
        "Finish": [
            key("enter", "done(True)", "enter", "Learn on this level", "learn"),
            key("escape,m", "done(False)", "esc", "Go back, keeping any pause"),
            key("S,ctrl+s", "save", "S", "Save as a level file", "save level"),
        ],
        **EVERYWHERE,
    }
    BINDINGS: ClassVar = bindings_of(KEYS)

    def __init__(self, draft: Draft, session: Session, cell: int) -> None:
        super().__init__()
        self.draft, self.session = draft, session
        self.board, self.brush = BoardView(), "wall"
        self.board.select(cell)
        self.brushes, self.properties = OptionList(id="brushes"), OptionList(id="properties")
        self.brushes.border_title, self.properties.border_title = "brush", "level"
        self.brushes.can_focus = self.properties.can_focus = False
        self._listed: tuple[object, ...] = ()

    @property
    def pictured_level(self) -> Level:
        return self.draft.level

    @property
    def cell(self) -> int:
        return self.board.place

    @property
    def _brush_names(self) -> list[str]:
        roles = [role for role in _TILE_KEYS if role in self.draft.level.roles]
        return [*roles, *_WINDS] if self.draft.can_have_wind else roles

    def compose_content(self) -> ComposeResult:
        with Horizontal():
            yield Vertical(self.brushes, self.properties, id="tools")
            yield self.board

    def foremost_keys(self) -> Sequence[str]:
        return "learn", "paint", "undo", "save level"

    def draw(self) -> None:
        level, palette, snapshot = self.draft.level, self.palette, self.session.latest[0]
        assert level.board
        self.title_bar.show(level.name, "editor", self._dimensions, "✎ editing", "accent")
        self._list_tools(palette)
        self.board.show(Scene(Picture(level, snapshot=snapshot if snapshot.episodes else None)))
        facts = f"{level.board.terrain.cell_name(self.cell)} {describe_tile(level, self.cell)}"
        lines = [[palette(clipped(facts, self.caption.room.width))], *self.message()]
        self.caption.put(lines[-self.caption.room.height :])

    @property
    def _dimensions(self) -> str:
        rows = self.draft.level.spec.rows
        return f"{len(rows)}×{len(rows[0])}"

    def _list_tools(self, palette: Palette) -> None:
        values = {
            "resize": f"size {self._dimensions}",
            "slip": f"slip {self.draft.level.rule('slip'):.2g}",
            "reward": "reward…",
            "rename": "rename…",
        }
        if self._listed != (listed := (palette, values)):
            self._listed = listed
            self.brushes.set_options(_brush_option(name, palette) for name in self._brush_names)
            self.properties.set_options(
                Option(Text.assemble((letter, "bold"), f" {values[name]}"), name)
                for name, letter in _PROPERTY_KEYS.items()
            )
        self.brushes.highlighted, self.properties.highlighted = self._brush_names.index(self.brush), None

    def _edit(self, change: Callable[[], None]) -> None:
        """The selection keeps its row and column, as far as a change of size lets it."""
        before = self.draft.level
        row, column = divmod(self.cell, len(before.spec.rows[0]))
        change()
        if self.draft.level is not before:
            self.session.replace(0, lambda _: self.draft.agent())
        rows = self.draft.level.spec.rows
        self.board.select(min(row, len(rows) - 1) * len(rows[0]) + min(column, len(rows[0]) - 1))
        self.clear_messages()
        self.redraw()

    def _ask_and_edit(self, question: str, now: str, change: Callable[[str], None]) -> None:
        self.ask(question, now, lambda text: self._edit(lambda: change(text)))

    @on(OptionList.OptionSelected, "#brushes")
    def _take_brush(self, event: OptionList.OptionSelected) -> None:
        self.brush = str(event.option_id)
        self.redraw()

    @on(OptionList.OptionSelected, "#properties")
    async def _change_property(self, event: OptionList.OptionSelected) -> None:
        await self.app.run_action(str(event.option_id), self)

    def on_world_view_pressed(self, event: WorldView.Pressed) -> None:
        """A quick drag skips cells, so the stroke is drawn on from the last one."""
        assert self.draft.level.board
        terrain = self.draft.level.board.terrain
        stroke = terrain.cells_towards(self.cell, event.place) if event.is_a_drag else [event.place]
        for cell in stroke:
            is_same_column = cell % terrain.width == self.cell % terrain.width
            self.board.select(cell)
            if not (event.is_a_drag and self.brush in _WINDS and is_same_column):  # once for each column
                with self.reporting():
                    self.action_paint("")

    def action_paint(self, brush: str) -> None:
        """With the present brush, if none is named."""
        brush = brush or self.brush
        if brush in self._brush_names:
            self.brush = brush
        if brush in _WINDS:
            self._edit(lambda: self.draft.add_wind(self.cell, _WINDS[brush]))
        else:
            self._edit(lambda: self.draft.paint(self.cell, brush))

    def action_select(self, way: str) -> None:
        self.board.move_selection(self.draft.level, way)
        self.board.follow()
        self.redraw()

    def action_zoom(self, inwards: bool) -> None:
        self.board.zoom(inwards)
        self.redraw()

    def action_undo(self) -> None:
        self._edit(self.draft.undo)

    def action_reward(self) -> None:
        question = f"What does entering this {self.draft.tile(self.cell).role} pay?"
        now = f"{self.draft.reward(self.cell):g}"
        self._ask_and_edit(question, now, lambda text: self.draft.set_reward(self.cell, text))

    def action_slip(self) -> None:
        now = f"{self.draft.level.rule('slip'):.4g}"
        self._ask_and_edit("The chance of a slip, from 0 to 1:", now, self.draft.set_slip)

    def action_rename(self) -> None:
        self._ask_and_edit("The level's name:", self.draft.level.name, self.draft.rename)

    def action_resize(self) -> None:
        question = "Rows and columns. It grows or shrinks at the bottom and the right:"
        self._ask_and_edit(question, self._dimensions.replace("×", "x"), self.draft.resize)

    def action_save(self) -> None:
        def write(path: Path) -> None:
            self.draft.save(path)
            self.session.level_path = path
            self.say(f"Saved {path}")

        offered = self.session.level_path or f"levels/{slug(self.draft.level.name)}.txt"
        self.ask("Save the level as:", str(offered), confirm_overwrite(".txt", write))

    async def action_done(self, resume: bool) -> None:
        if resume:
            self.session.pause(False)
        await self.navigator.action_back()


def _brush_option(name: str, palette: Palette) -> Option:
    sample = swatch(name, palette)
    return Option(
        Text.assemble((_BRUSH_KEYS[name], "bold"), " ", (sample.text, sample.style or ""), f" {name}"), name
    )
