"""What every full screen shares: a title, a caption for messages, a footer, and its keys."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, Protocol, TypeVar

from rich.cells import chop_cells
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.geometry import Size
from textual.screen import Screen
from textual.widgets import Static

from mcterm.render.palette import Line, Palette
from mcterm.support.errors import McTermError
from mcterm.support.text import printable, wrapped
from mcterm.support.threads import in_background
from mcterm.tui.keys import KeysByTask
from mcterm.tui.widgets.footer import FittingFooter
from mcterm.tui.widgets.panel import Panel
from mcterm.tui.widgets.title_bar import TitleBar
from mcterm.tui.workarounds import DrawsBeforePainting
from mcterm.worlds.level import Level

T = TypeVar("T")
SMALLEST = Size(60, 21)
_TALL, _WIDE = 38, 120


class Navigator(Protocol):
    """The app, as its screens know it."""

    parting_words: list[str]  # printed once the terminal is restored

    @property
    def palette(self) -> Palette: ...

    def open(self, screen: "BaseScreen") -> None: ...

    def go(self, screen: "BaseScreen") -> None: ...

    async def action_back(self) -> None: ...


class BaseScreen(DrawsBeforePainting):
    ABOUT: ClassVar[str] = ""  # the top of its help
    KEYS: ClassVar[KeysByTask] = {}
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "-too-narrow"), (SMALLEST.width, "-narrow"), (_WIDE, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-too-low"), (SMALLEST.height, "-low"), (_TALL, "-tall")]  # noqa: RUF012
    navigator: Navigator  # unlike `app`, it can still be reached once the app has stopped

    def __init__(self) -> None:
        super().__init__()
        self.title_bar, self.caption = TitleBar(id="title"), Panel(id="caption")
        self._messages: list[tuple[str, str, float]] = []  # text, style and when it ends
        self._footer_made_for: object = None
        self.opening_dialog: Screen[None] | None = None

    @property
    def palette(self) -> Palette:
        return self.navigator.palette

    @property
    def pictured_level(self) -> Level | None:
        """The one whose picture the help explains."""
        return None

    def compose(self) -> ComposeResult:
        self.apply_breakpoints_early()
        yield self.title_bar
        with Vertical(id="content"):
            yield from self.compose_content()
        yield self.caption
        yield FittingFooter(self.foremost_keys)
        yield Static("Make this window larger: mcterm needs {}×{}.".format(*SMALLEST), id="too-small")

    def compose_content(self) -> ComposeResult:
        raise NotImplementedError

    def lay_out(self, content: Size) -> None:
        """Whatever part of the layout depends on the level or the run, and so cannot be left to CSS."""

    def draw(self) -> None:
        raise NotImplementedError

    def keep(self) -> None:
        """Store anything that would be lost if the screen closed now."""

    def close(self) -> None:
        """End its threads and processes."""

    def foremost_keys(self) -> Sequence[str]:
        """The labels that a narrow footer must keep, in order."""
        return ()

    def on_mount(self) -> None:
        self._lay_out_if_it_fits()
        if self.opening_dialog:
            self.call_after_refresh(self.app.push_screen, self.opening_dialog)

    def on_resize(self) -> None:
        self._lay_out_if_it_fits()

    def on_screen_resume(self) -> None:
        self.is_out_of_date = True
        self.refresh()

    def on_panel_changed(self) -> None:
        self.redraw()

    def on_unmount(self) -> None:
        self.close()

    def _lay_out_if_it_fits(self) -> bool:
        """Returns whether the terminal is large enough."""
        width, height = self.app.size
        if width < SMALLEST.width or height < SMALLEST.height:
            return False
        self.lay_out(Size(width, height - (5 if height >= _TALL else 4)))
        return True

    def redraw(self) -> None:
        if not (self.is_attached and self._lay_out_if_it_fits() and self.caption.room):
            return
        self.draw()
        labels = [binding.description for bindings in self.keys().values() for binding in bindings]
        if self._footer_made_for != (made_for := (labels, self.foremost_keys(), self.app.size.width)):
            self._footer_made_for = made_for
            self.refresh_bindings()

    def keys(self) -> KeysByTask:
        """Those that apply just now."""
        return {
            task: [binding for binding in bindings if self.check_action(binding.action.partition("(")[0], ())]
            for task, bindings in self.KEYS.items()
        }

    def commands(self) -> Iterator[tuple[str, str, str]]:
        """The meaning, keys and action of everything that can be done here."""
        for bindings in self.keys().values():
            for binding in bindings:
                if binding.tooltip and binding.action != "app.command_palette":
                    yield binding.tooltip, binding.key_display or "", binding.action

    def say(self, text: str, style: str = "text", seconds: float = 6, queued: bool = False) -> None:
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
        width, height = self.caption.room
        lines = wrapped(text, width)
        if len(lines) > height:
            lines = chop_cells(text, width)
        return [[self.palette(line, style, bold=True)] for line in lines]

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

        work_to_do: Any = finish  # not yet called: a worker that is cancelled first would leave it unawaited
        self.run_worker(work_to_do)

    def ask(self, question: str, initial: str, accept: Callable[[str], object]) -> None:
        from mcterm.tui.screens.prompt import Prompt

        self.app.push_screen(Prompt(question, initial, accept))

    def action_help(self) -> None:
        from mcterm.tui.screens.help import Help

        self.app.push_screen(Help(self.ABOUT, self.pictured_level, self.keys()))
