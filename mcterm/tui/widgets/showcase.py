"""The home screen's right half: what an entry is, and a run of it that is only for show."""

from textual.app import ComposeResult
from textual.containers import Vertical

from mcterm.game.library import Entry, opened
from mcterm.game.scores import Score
from mcterm.learning.agent import Agent
from mcterm.live.session import Session
from mcterm.render.palette import Line, clipped, paragraph
from mcterm.render.picture import Picture
from mcterm.support.errors import McTermError
from mcterm.support.text import plural, printable, shell_word
from mcterm.tui.frames import FrameClock
from mcterm.tui.screens.base import BaseScreen
from mcterm.tui.widgets.panel import Panel
from mcterm.tui.widgets.preview import Preview
from mcterm.tui.worlds.base import Scene

_SECONDS_BEFORE_RUNNING = 0.6  # so that scrolling through the list starts nothing
_MOST_STATES_TO_RUN = 20_000
_PACE = 2
_CAMPAIGN = "Start here. Short challenges, one idea each: make agents learn, and win stars."


class Showcase(Vertical):
    """Its run is never saved, and has no solver."""

    def __init__(self, screen: BaseScreen) -> None:
        super().__init__(id="showcase", classes="framed")
        self.about, self.preview = Panel(id="about"), Preview()
        self._home = screen
        self._entry: Entry | None = None  # the one that is loaded, or that could not be
        self._session: Session | None = None
        self._description = self._problem = ""
        self._is_loading = True  # until `start`
        self._seconds_shown = 0.0
        self._clock: FrameClock | None = None

    def compose(self) -> ComposeResult:
        yield self.preview
        yield self.about

    def start(self) -> None:
        self._is_loading, self._clock = False, FrameClock(self._home, self._frame)
        self.about.changed()

    def close(self) -> None:
        if self._session:
            self._session.close()
        self._session = None

    def show(self, entry: Entry, best: Score | None) -> None:
        if entry != self._entry:
            self._load(entry)
            return
        if entry.is_campaign:
            self._put(entry.label, [(_CAMPAIGN, "text"), ("mcterm challenge", "faint")])
            self._show_run()
            return
        paragraphs = [(self._problem, "bad")] if self._problem else [(self._description, "text")]
        if best:
            paragraphs.append((f"Your best: {best}", "text"))
        command = f"mcterm play {shell_word(entry.source)}"
        if len(command) <= self.about.room.width:  # half of one is no use
            paragraphs.append((command, "faint"))
        self._put(self._session.latest[0].level.name if self._session else entry.label, paragraphs)
        self._show_run()

    def _put(self, title: str, paragraphs: list[tuple[str, str]]) -> None:
        palette, width = self.about.palette, self.about.room.width
        lines: list[Line] = [[palette(clipped(printable(title), width), bold=True)]]
        for text, style in paragraphs:
            lines += paragraph(printable(text), width, palette, style)
        self.about.put(lines)

    def _load(self, entry: Entry) -> None:
        """One at a time. Whichever is chosen when this one is ready comes next."""
        if self._is_loading:
            return
        self._is_loading = True

        def read() -> Agent | str:
            try:
                return opened(entry.source)
            except McTermError as error:
                return str(error)

        self._home.later(read, lambda found: self._take(entry, found))

    def _take(self, entry: Entry, found: Agent | str) -> None:
        self.close()
        self._entry, self._is_loading, self._seconds_shown = entry, False, 0.0
        self._problem = found if isinstance(found, str) else ""
        if isinstance(found, str):
            return
        level, settings = found.level, found.settings
        self._description = level.spec.about or " ".join(level.notes)
        if entry.is_save:
            self._description = f"{plural(found.episodes, 'episode')} of {settings.title}: {settings.brief}."
        self._session = Session([found])
        self._session.evaluation_workers[0].switch(False)
        self._session.pace.multiplier = _PACE

    def _show_run(self) -> None:
        if self._session is None:
            self.preview.show(None)
            self.border_subtitle = None
            return
        snapshot, replays = self._session.snapshots[0], self._session.replays
        self.preview.show(Scene(Picture(snapshot.level, snapshot), replays[0] if replays else None))
        self.border_subtitle = f"a preview: episode {snapshot.episodes:,}" if snapshot.episodes else None

    def _frame(self, seconds: float) -> bool:
        session = self._session
        if session is None or session.latest[0].level.model.state_count > _MOST_STATES_TO_RUN:
            return False
        self._seconds_shown += seconds
        if self._seconds_shown >= _SECONDS_BEFORE_RUNNING and session.tick(seconds):
            self._home.redraw()
        elif self._clock:
            self.preview.animate_world(self._clock.seconds)
        return True
