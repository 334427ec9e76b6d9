"""Painting a level while its learner waits."""

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from rich.segment import Segment
from textual.binding import BindingType

from mcterm.game.editing import Draft
from mcterm.live.session import Session
from mcterm.render.board import Overlay
from mcterm.render.palette import GOLD, chip
from mcterm.render.picture import Picture
from mcterm.support.text import number, slug
from mcterm.tui import layout
from mcterm.tui.screens.base import HELP_AND_QUIT, ZOOM_KEYS, BaseScreen, arrow_keys, key
from mcterm.tui.screens.prompt import confirm_overwrite
from mcterm.tui.widgets.board_view import BoardView
from mcterm.tui.widgets.panel import Panel

_BRUSHES = {"wall": "w", "floor": "f", "cliff": "c", "pit": "x", "goal": "g", "start": "s", "fog": "o"}


class EditorScreen(BaseScreen):
    ABOUT = """\
A letter paints the selected cell and becomes the brush for the mouse. To
move the start or the goal, paint a new one and then floor over the old.
The agent keeps the Q values of every cell that it can still stand in."""
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter,escape,m", "done", "enter", "Learn on this level", "learn"),
        key("u,ctrl+z", "undo", "u", "Undo", "undo"),
        key("r", "reward", "r", "Set this tile's reward", "reward"),
        key("l", "slip", "l", "Set the chance of a slip", "slip"),
        key("S,ctrl+s", "save", "S", "Save as a level file", "save level"),
        *arrow_keys("select", "Select a cell", "move"),
        *(key(letter, f"paint('{role}')", letter, f"Paint {role}") for role, letter in _BRUSHES.items()),
        key("space", "paint('')", "space", "Paint with the brush"),
        *ZOOM_KEYS,
        *HELP_AND_QUIT,
    ]

    def __init__(self, draft: Draft, session: Session, cell: int) -> None:
        self.board, self.brushes = BoardView(self._paint_at, drags=True), Panel()
        super().__init__(board=self.board, dials=self.brushes)
        self.draft, self.session = draft, session
        self.cell, self.brush = cell, "wall"

    def place_panels(self, width: int, height: int) -> layout.Places:
        places, body = layout.frame(width, height)
        return places | {"board": body}

    def draw(self) -> None:
        level, palette, snapshot = self.draft.level, self.palette, self.session.latest[0]
        spec, tile = level.spec, self.draft.tile(self.cell)
        self.title_bar.show(level.name, "editor", f"{len(spec.rows)}×{len(spec.rows[0])}", "✎ editing", GOLD)
        line = [palette(" paint ", "faint")]
        for role, letter in _BRUSHES.items():
            if role == self.brush:
                line.append(Segment(f"▸{letter} {role} ", chip(GOLD)))
            elif role in level.roles:
                line += [palette(f" {letter}", "gold", True), palette(f" {role} ")]
        self.brushes.put([line])
        picture = Picture(level, snapshot=snapshot if snapshot.episodes else None)
        self.board.show(picture, Overlay(selected=self.cell), self.cell)
        assert level.board
        place = level.board.terrain.cell_name(self.cell)
        reward, slip = number(self.draft.reward(self.cell)), level.rule("slip")
        facts = f" {place} {tile.role}, pays {reward} · slip {slip:.3g}"
        self.notes.put([[palette(facts)], *self.message()][-self.notes.box.height :])

    def _edit(self, change: Callable[[], None]) -> None:
        before = self.draft.level
        change()
        if self.draft.level is not before:
            self.session.replace(0, lambda _: self.draft.agent())
        self.clear_messages()
        self.redraw()

    def _paint_at(self, cell: int) -> None:
        self.cell = cell
        with self.reporting():
            self.action_paint("")

    def action_paint(self, role: str) -> None:
        self.brush = role if role in self.draft.level.roles else self.brush
        self._edit(lambda: self.draft.paint(self.cell, role or self.brush))

    def action_select(self, way: str) -> None:
        assert self.draft.level.board
        self.cell = self.draft.level.board.terrain.neighbour(self.cell, way)
        self.board.follow()
        self.redraw()

    def action_zoom(self, steps: int) -> None:
        self.board.zoom_by(steps)
        self.redraw()

    def action_undo(self) -> None:
        self._edit(self.draft.undo)

    def action_reward(self) -> None:
        tile = self.draft.tile(self.cell)
        now = f"{self.draft.reward(self.cell):g}"
        question = f"What does entering this {tile.role} pay?"
        self.ask(question, now, lambda text: self._edit(lambda: self.draft.set_reward(self.cell, text)))

    def action_slip(self) -> None:
        now = f"{self.draft.level.rule('slip'):.4g}"
        self.ask(
            "The chance of a slip, from 0 to 1:",
            now,
            lambda text: self._edit(lambda: self.draft.set_slip(text)),
        )

    def action_save(self) -> None:
        def write(path: Path) -> None:
            self.draft.save(path)
            self.session.level_path = path
            self.say(f"Saved {path}")

        offered = self.session.level_path or f"levels/{slug(self.draft.level.name)}.txt"
        self.ask("Save the level as:", str(offered), confirm_overwrite(".txt", write))

    async def action_done(self) -> None:
        self.session.pause(False)
        await self.navigator.action_back()
