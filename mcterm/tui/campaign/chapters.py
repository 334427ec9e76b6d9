"""The campaign's list: every challenge by chapter, with its stars. Nothing is locked."""

from collections.abc import Sequence
from typing import ClassVar

from rich.cells import set_cell_size
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from mcterm.game.campaign import progress
from mcterm.game.campaign.challenge import MOST_STARS, Challenge
from mcterm.game.campaign.challenge_file import TYPES
from mcterm.game.campaign.loading import challenges_by_chapter
from mcterm.render.palette import Line, clipped, paragraph
from mcterm.render.picture import Picture
from mcterm.support.text import printable
from mcterm.tui.campaign import challenge_screen
from mcterm.tui.keys import EVERYWHERE, KeysByTask, bindings_of, key
from mcterm.tui.screens.base import BaseScreen
from mcterm.tui.widgets.entry_list import BrowsedList
from mcterm.tui.widgets.panel import Panel
from mcterm.tui.widgets.preview import Preview
from mcterm.tui.worlds.base import Scene

_TITLE_WIDTH = 24


class CampaignScreen(BaseScreen):
    ABOUT = (
        "Each challenge has one idea, and up to three stars. Take them in any order. Challenges in levels/, "
        "in the folder where mcterm was started, are listed last."
    )
    DEFAULT_CSS = """
    CampaignScreen #challenges {
        width: 38;
    }
    CampaignScreen #details {
        width: 1fr;
    }
    CampaignScreen #words {
        height: 9;
    }
    """
    AUTO_FOCUS = "OptionList"
    KEYS: ClassVar[KeysByTask] = {
        "Choose": [
            key("enter,space", "open", "enter", "Play this challenge", "play"),
            key("escape,o", "app.back", "esc", "Home", "home"),
        ],
        **EVERYWHERE,
    }
    BINDINGS: ClassVar = bindings_of(KEYS)

    def __init__(self) -> None:
        super().__init__()
        self._chapters = challenges_by_chapter()
        self._by_name = {
            name: found for chapter in self._chapters.values() for name, found in chapter.items()
        }
        self._stars: dict[str, int] = {}
        self.list, self.words, self.preview = BrowsedList(id="challenges"), Panel(id="words"), Preview()

    @property
    def _chosen(self) -> Challenge | str:
        """A file that cannot be read is the reason why not."""
        option = self.list.highlighted_option
        return self._by_name[str(option.id)] if option else next(iter(self._by_name.values()))

    def compose_content(self) -> ComposeResult:
        yield Horizontal(self.list, Vertical(self.words, self.preview, id="details", classes="framed"))

    def foremost_keys(self) -> Sequence[str]:
        return "play", "home"

    def on_screen_resume(self) -> None:
        """The highlight goes to the first challenge, from where it was, that has no star."""
        with self.reporting():
            self._stars = progress.best_stars()
        options, unfinished, place = [], [], self.list.highlighted or 0
        for title, chapter in self._chapters.items():
            options.append(Option(Text(title), disabled=True))
            for name, found in chapter.items():
                stars = self._stars_of(found)
                if not stars and len(options) >= place:
                    unfinished.append(len(options))
                label = clipped(printable(name if isinstance(found, str) else found.title), _TITLE_WIDTH)
                badge = "✖" if isinstance(found, str) else progress.star_row(stars)
                options.append(Option(Text(f"  {set_cell_size(label, _TITLE_WIDTH)}  {badge}"), name))
        self.list.set_options(options)
        self.list.highlighted = unfinished[0] if unfinished else max(place, 1)

    def _stars_of(self, found: Challenge | str) -> int:
        return 0 if isinstance(found, str) else self._stars.get(found.key, 0)

    def draw(self) -> None:
        won, found, palette = sum(map(self._stars_of, self._by_name.values())), self._chosen, self.palette
        self.title_bar.show(
            "The campaign", "make agents learn", f"★ {won} of {MOST_STARS * len(self._by_name)}"
        )
        if isinstance(found, str):
            paragraphs, scene = [(found, "bad")], None
        else:
            kind = TYPES[found.type]
            paragraphs = [
                (found.title, "accent"),
                (f"{found.type}: {kind.task}", "faint"),
                (found.brief, "text"),
            ]
            scene = Scene(Picture(found.level))
        lines: list[Line] = []
        for text, colour in paragraphs:
            lines += paragraph(printable(text), self.words.room.width, palette, colour)
        self.words.put(lines)
        self.preview.show(scene)
        self.caption.put(self.message())

    def on_option_list_option_highlighted(self, _: OptionList.OptionHighlighted) -> None:
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.list and event.chain > 1:
            self.action_open()

    def action_open(self) -> None:
        if not isinstance(found := self._chosen, str):
            self.navigator.open(challenge_screen(found))
