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
from textual.theme import Theme

from mcterm.live.gc_tuning import collect_everything, tune_interpreter
from mcterm.render.palette import DARK, LIGHT, Palette
from mcterm.support.errors import McTermError
from mcterm.support.signals import on_stop_request
from mcterm.tui.screens.base import BaseScreen
from mcterm.tui.workarounds import SafePalette, plain_key

Opening = Callable[[], BaseScreen]
_GRACE_SECONDS = 3


def _theme(palette: Palette) -> Theme:
    return Theme(
        name="mcterm-dark" if palette is DARK else "mcterm-light",
        dark=palette is DARK,
        primary=palette.accent_ink,
        accent=palette.gold_ink,
        error=palette.bad_ink,
        foreground=palette.ink,
        background=palette.ground,
        surface=palette.blank,
    )


class McTermApp(App[None]):
    CSS_PATH = "mcterm.tcss"
    TITLE = "mcterm"
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", priority=True),
        Binding("ctrl+t", "toggle_theme"),
    ]

    def __init__(self, opening: Opening) -> None:
        super().__init__(ansi_color=bool(os.environ.get("NO_COLOR")))
        self.parting_words: list[str] = []  # printed once the terminal is restored
        self._opening = opening
        self._stages: list[BaseScreen] = []
        self._warned = False
        self._event_loop: asyncio.AbstractEventLoop | None = None
        for palette in (DARK, LIGHT):
            self.register_theme(_theme(palette))
        self.theme = _theme(self.palette).name  # TEXTUAL_THEME chooses between light and dark

    @property
    def palette(self) -> Palette:
        return DARK if self.current_theme.dark else LIGHT

    @property
    def stage(self) -> BaseScreen:
        """The top screen, under any dialog."""
        return self._stages[-1]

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

    async def on_event(self, event: events.Event) -> None:
        await super().on_event(plain_key(event) if isinstance(event, events.Key) else event)

    def action_command_palette(self) -> None:
        if not isinstance(self.screen, SafePalette):
            self.push_screen(SafePalette(id="--command-palette"))

    def open(self, stage: BaseScreen) -> None:
        """Show a screen over the present one."""
        self._enter(stage)
        self.push_screen(stage)

    def go(self, stage: BaseScreen) -> None:
        """Show a screen in place of the present one."""
        self._leave()
        self._enter(stage)
        self.switch_screen(stage)
        self.set_timer(1, collect_everything)

    async def action_back(self) -> None:
        """To the screen underneath, or else to the picker."""
        if len(self._stages) > 1:
            self._leave()
            self.pop_screen()
            return
        from mcterm.tui.screens.picker import PickerScreen

        self.stage.keep()  # first, so that the picker lists it
        self.go(PickerScreen())

    async def run_action(self, *arguments: Any, **options: Any) -> bool:
        with self.stage.reporting():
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
        self.theme = _theme(LIGHT if self.palette is DARK else DARK).name
        self.stage.redraw()

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        stage = self.stage
        for title, keys, action in stage.commands():
            yield SystemCommand(title, keys, lambda action=action: self.run_action(action, stage))
        yield SystemCommand("Switch between light and dark", "ctrl+t", self.action_toggle_theme)

    def _enter(self, stage: BaseScreen) -> None:
        stage.home = self
        self._stages.append(stage)

    def _leave(self) -> None:
        self.stage.keep()
        self._stages.pop().close()

    def _keep(self) -> None:
        for stage in self._stages:
            stage.keep()

    def _keep_or_report(self) -> bool:
        try:
            self._keep()
        except McTermError as error:
            self.parting_words.append(f"The run could not be kept. {error}")
            return False
        finally:
            for stage in self._stages:
                stage.close()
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
