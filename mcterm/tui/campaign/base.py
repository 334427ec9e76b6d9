"""What every challenge's screen shares: its brief, its result, and the way on."""

from collections.abc import Callable, Mapping
from typing import Any

from mcterm.game.campaign import progress
from mcterm.game.campaign.challenge import Challenge
from mcterm.game.campaign.loading import chapter_of
from mcterm.render.palette import Line, paragraph
from mcterm.tui.keys import EVERYWHERE, key
from mcterm.tui.screens.base import BaseScreen
from mcterm.tui.widgets.panel import Panel
from mcterm.worlds.level import Level

_FAILURES_BEFORE_THE_HINT = 2
LEAVING_KEYS = {"Leave": [key("escape", "app.back", "esc", "Back to the list", "back")], **EVERYWHERE}


class ChallengeScreen(BaseScreen):
    DEFAULT_CSS = """
    ChallengeScreen #brief {
        margin: 0 1;
    }
    """

    def __init__(self, challenge: Challenge, settings: Mapping[str, Any]) -> None:
        super().__init__()
        self.challenge, self.brief = challenge, Panel(id="brief")
        self.successor: Callable[[], BaseScreen] | None = None
        self.results: list[int] = []  # the stars of each attempt so far
        self.stars: int | None = None  # of the attempt on the screen, once it is over

    @property
    def pictured_level(self) -> Level | None:
        return self.challenge.level

    @property
    def hint(self) -> str:
        """Once it has been earned."""
        return self.challenge.hint if self.results.count(0) >= _FAILURES_BEFORE_THE_HINT else ""

    def finish_attempt(self, stars: int) -> None:
        self.stars = stars
        self.results.append(stars)
        with self.reporting():
            progress.record(self.challenge, stars)

    def show_title(self, progress_text: str, doing: str) -> None:
        status = doing, "accent"
        if self.stars is not None:
            status = (f"{progress.star_row(self.stars)} passed", "good") if self.stars else ("not yet", "bad")
        self.title_bar.show(self.challenge.title, chapter_of(self.challenge.name), progress_text, *status)

    def show_brief(self, *paragraphs: tuple[str, bool], least_lines: int = 0) -> None:
        """Each is its text, and whether it is bold. The panel grows to hold them."""
        width = self.app.size.width - 2
        lines: list[Line] = []
        for text, bold in paragraphs:
            lines += paragraph(text, width, self.palette, bold=bold)
        self.brief.styles.height = max(len(lines), least_lines)
        self.brief.put(lines)

    def show_caption(self, usual: str) -> None:
        """Any message; or else why it worked, the hint after a failure, or the `usual` words."""
        text, colour = usual, "faint"
        if self.stars and self.challenge.why:
            text, colour = self.challenge.why, "good"
        elif self.hint:
            text, colour = f"Hint: {self.hint}", "warning"
        self.caption.put(self.message() or paragraph(text, self.caption.room.width, self.palette, colour))

    async def action_next_challenge(self) -> None:
        if self.successor:
            self.navigator.go(self.successor())
        else:
            await self.navigator.action_back()
