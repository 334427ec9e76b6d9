"""The app: its themes, and every way of leaving it without losing a run."""

import asyncio
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from threading import Timer
from typing import Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from mcterm.live.gc_tuning import collect_everything, resume_collecting, tune_interpreter
from mcterm.render.palette import Palette
from mcterm.support.errors import McTermError
from mcterm.support.preferences import load_preferences, remember
from mcterm.support.signals import on_stop_request
from mcterm.tui.screens.base import BaseScreen
from mcterm.tui.theme import palette_of, theme_name, theme_of
from mcterm.tui.workarounds import SafePalette, plain_key

Opening = Callable[[], BaseScreen]
_GRACE_SECONDS = 3


class McTermApp(App[None]):
    CSS_PATH = "mcterm.tcss"
    TITLE = "mcterm"
    ALLOW_SELECT = False
    TOOLTIP_DELAY = 0.4
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", priority=True, show=False),
        Binding("ctrl+t", "toggle_theme", show=False),
    ]

    def __init__(self, opening: Opening) -> None:
        super().__init__(ansi_color=bool(os.environ.get("NO_COLOR")))
        self.parting_words: list[str] = []  # printed once the terminal is restored
        self._opening = opening
        self._screens: list[BaseScreen] = []
        self._warned = False
        self._event_loop: asyncio.AbstractEventLoop | None = None
        self.animation_level = (
            "none"  # Textual's own, such as a tab's slide, would only take frames from ours
        )
        is_light = load_preferences().light
        if "TEXTUAL_THEME" in os.environ:
            is_light = not self.current_theme.dark
        for light in (False, True):
            self.register_theme(theme_of(light))
        self.theme = theme_name(is_light)

    @property
    def palette(self) -> Palette:
        return palette_of(self)

    @property
    def top_screen(self) -> BaseScreen:
        """The top screen, under any dialog."""
        return self._screens[-1]

    def run_and_keep(self) -> int:
        """Returns the exit status."""
        tune_interpreter()
        with on_stop_request(self._request_stop):
            try:
                self.run()
            finally:
                kept = self._keep_or_report()
        return self.return_code or int(not kept)

    def on_mount(self) -> None:
        self._event_loop = asyncio.get_running_loop()
        self.open(self._opening())
        self.set_timer(0.3, resume_collecting)

    async def on_event(self, event: events.Event) -> None:
        await super().on_event(plain_key(event) if isinstance(event, events.Key) else event)

    def action_command_palette(self) -> None:
        if not isinstance(self.screen, SafePalette):
            self.push_screen(SafePalette(id="--command-palette"))

    def open(self, screen: BaseScreen) -> None:
        """Show a screen over the present one."""
        self._enter(screen)
        self.push_screen(screen)

    def go(self, screen: BaseScreen) -> None:
        """Show a screen in place of the present one."""
        self._leave()
        self._enter(screen)
        self.switch_screen(screen)
        self.set_timer(1, collect_everything)

    async def action_back(self) -> None:
        """To the screen underneath, or else home."""
        if len(self._screens) > 1:
            self._leave()
            self.pop_screen()
            return
        from mcterm.tui.screens.home import HomeScreen  # not needed for the first frame

        self.top_screen.keep()  # first, so that the home screen lists it
        self.go(HomeScreen())

    async def run_action(self, *arguments: Any, **options: Any) -> bool:
        with self.top_screen.reporting():
            return await super().run_action(*arguments, **options)
        return True

    async def action_quit(self) -> None:
        try:
            self._keep()
        except McTermError as error:
            if not self._warned:
                self._warned = True
                raise McTermError(
                    f"{error} Press S to save elsewhere, or quit again to lose the run."
                ) from None
        self.exit()

    def action_toggle_theme(self) -> None:
        is_light = self.current_theme.dark
        self.theme = theme_name(is_light)
        remember(light=is_light)
        self.top_screen.redraw()

    def get_system_commands(self, _: Screen[Any]) -> Iterable[SystemCommand]:
        screen = self.top_screen
        for title, keys, action in screen.commands():
            yield SystemCommand(title, keys, lambda action=action: self.run_action(action, screen))

    def _enter(self, screen: BaseScreen) -> None:
        screen.navigator = self
        self._screens.append(screen)

    def _leave(self) -> None:
        self.top_screen.keep()
        self._screens.pop().close()

    def _keep(self) -> None:
        for screen in self._screens:
            screen.keep()

    def _keep_or_report(self) -> bool:
        try:
            self._keep()
        except McTermError as error:
            self.parting_words.append(f"The run could not be kept. {error}")
            return False
        finally:
            for screen in self._screens:
                screen.close()
        return True

    def _request_stop(self) -> None:
        """From a signal's handler, or from another thread."""
        if self._event_loop is None:
            self.exit()  # it has not begun, so there is nothing to keep
            return
        with suppress(RuntimeError):  # the loop has closed, and the run is being kept already
            self._event_loop.call_soon_threadsafe(self._stop)

    def _stop(self) -> None:
        self._keep_or_report()
        # If the terminal has gone, Textual can wait for ever to write to it.
        deadline = Timer(_GRACE_SECONDS, os._exit, [1])
        deadline.daemon = True
        deadline.start()
        self.exit()
