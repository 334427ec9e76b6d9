"""What every full screen shares: placed panels, a title, a line for messages, and its keys."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import ClassVar, Protocol, TypeVar

from rich.cells import chop_cells
from textual.app import ComposeResult
from textual.binding import Binding
from textual.geometry import Region
from textual.screen import Screen

from mcterm.live.threads import in_background
from mcterm.render.palette import Line, Palette
from mcterm.support.errors import McTermError
from mcterm.support.text import printable, wrapped
from mcterm.tui.layout import SMALLEST, Places
from mcterm.tui.widgets.key_bar import KeyBar
from mcterm.tui.widgets.panel import Panel
from mcterm.tui.widgets.title_bar import TitleBar

T = TypeVar("T")


def key(keys: str, action: str, shown_as: str, meaning: str = "", label: str = "") -> Binding:
    """`meaning` goes in the help and the command palette, and `label` in the bottom line."""
    return Binding(keys, action, label, show=bool(label), key_display=shown_as, tooltip=meaning)


def arrow_keys(action: str, meaning: str, label: str = "") -> list[Binding]:
    ways = [key(way, f"{action}('{way}')", "") for way in ("up", "right", "down", "left")]
    return [key("up", f"{action}('up')", "←↑↓→", meaning, label), *ways[1:]]


HELP_AND_QUIT = [key("question_mark", "help", "?", "Help", "help"), key("q", "app.quit", "q", "Quit", "quit")]
ZOOM_KEYS = [key("z", "zoom(1)", "z", "Zoom in"), key("Z", "zoom(-1)", "Z", "Zoom out")]


class Navigator(Protocol):
    """The app, as its screens know it."""

    parting_words: list[str]  # printed once the terminal is restored

    @property
    def palette(self) -> Palette: ...

    def open(self, screen: "BaseScreen") -> None: ...

    def go(self, screen: "BaseScreen") -> None: ...

    async def action_back(self) -> None: ...


class BaseScreen(Screen[None]):
    ABOUT: ClassVar[str] = ""  # the top of its help
    AUTO_FOCUS = ""
    navigator: Navigator  # unlike `app`, it can still be reached once the app has stopped

    def __init__(self, **panels: Panel) -> None:
        super().__init__()
        self.title_bar, self.notes, self.key_bar = TitleBar(), Panel(), KeyBar()
        self.panels = {"title": self.title_bar, "notes": self.notes, "keys": self.key_bar} | panels
        self._messages: list[tuple[str, str, float]] = []  # text, style and when it ends

    @property
    def palette(self) -> Palette:
        return self.navigator.palette

    def compose(self) -> ComposeResult:
        yield from self.panels.values()

    def place_panels(self, width: int, height: int) -> Places:
        raise NotImplementedError

    def draw(self) -> None:
        raise NotImplementedError

    def keep(self) -> None:
        """Store anything that would be lost if the screen closed now."""

    def close(self) -> None:
        """End its threads and processes."""

    def on_resize(self) -> None:
        self.redraw()

    def on_screen_resume(self) -> None:
        self.redraw()

    def on_panel_changed(self) -> None:
        self.redraw()

    def on_unmount(self) -> None:
        self.close()

    def redraw(self) -> None:
        width, height = self.app.size
        fits = width >= SMALLEST[0] and height >= SMALLEST[1]
        places = self.place_panels(width, height) if fits else {"title": Region(0, 0, width, 1)}
        for name, panel in self.panels.items():
            panel.place(places.get(name, Region()))
        if not fits:
            self.title_bar.show("Needs {}×{} or more".format(*SMALLEST))
            return
        self.draw()
        shown, first = [binding for binding in self.keys() if binding.show], self.foremost_keys()
        self.key_bar.show(
            sorted(shown[:-2], key=lambda binding: binding.description not in first) + shown[-2:]
        )

    def foremost_keys(self) -> tuple[str, ...]:
        """The labels that a narrow bottom line must keep."""
        return ()

    def keys(self) -> list[Binding]:
        """The bindings that apply just now."""
        bindings = [binding for binding in self.BINDINGS if isinstance(binding, Binding)]
        return [binding for binding in bindings if self.check_action(binding.action.partition("(")[0], ())]

    def commands(self) -> Iterator[tuple[str, str, str]]:
        """The meaning, keys and action of everything that can be done here."""
        for binding in self.keys():
            if binding.tooltip:
                yield binding.tooltip, binding.key_display or "", binding.action

    def say(self, text: str, style: str = "good", seconds: float = 6, queued: bool = False) -> None:
        earlier = self._messages if queued else []
        until = max([time.monotonic(), *(end for _, _, end in earlier)]) + seconds
        self._messages = [*earlier, (printable(text), style, until)]
        self.set_timer(until - time.monotonic() + 0.01, self.redraw)
        self.redraw()

    def clear_messages(self) -> None:
        self._messages = []

    def message(self) -> list[Line]:
        """What was last said, while it lasts."""
        self._messages = [message for message in self._messages if message[2] > time.monotonic()]
        if not self._messages:
            return []
        text, style, _ = self._messages[0]
        lines = wrapped(text, self.notes.box.width - 2)
        if len(lines) > self.notes.box.height:
            lines = chop_cells(text, self.notes.box.width - 2)
        return [[self.palette(" " + line, style)] for line in lines]

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show a refusal as a message."""
        try:
            yield
        except McTermError as error:
            self.say(str(error), "bad", 10)

    def later(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        """Do slow work on another thread, and go on with its result on this one."""
        future = in_background(work)

        async def finish() -> None:
            with self.reporting():
                then(await asyncio.wrap_future(future))
                self.redraw()

        self.run_worker(finish())

    def ask(self, question: str, initial: str, accept: Callable[[str], object]) -> None:
        from mcterm.tui.screens.prompt import Prompt

        self.app.push_screen(Prompt(question, initial, accept))

    def action_help(self) -> None:
        from mcterm.tui.screens.help import Help

        meanings = {keys: meaning for meaning, keys, _ in self.commands()}
        self.app.push_screen(Help(self.ABOUT, list(meanings.items())))
