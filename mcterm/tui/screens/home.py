"""The front door: levels and saves, with the chosen one learning as you look at it."""

from collections.abc import Sequence
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal

from mcterm.game import library, scores
from mcterm.game.editing import new_level, require_editable
from mcterm.game.library import Entry, opened
from mcterm.learning.agent import Agent
from mcterm.support.preferences import load_preferences, remember
from mcterm.tui.keys import EVERYWHERE, KeysByTask, bindings_of, key
from mcterm.tui.screens.base import BaseScreen
from mcterm.tui.screens.menu import Menu
from mcterm.tui.widgets.entry_list import EntryList
from mcterm.tui.widgets.showcase import Showcase


class HomeScreen(BaseScreen):
    ABOUT = (
        "Play the campaign, or choose a level and watch an agent learn it, play against one, or edit the "
        "map. Your own levels are listed from levels/, and saves from saves/, in the folder where mcterm "
        "was started. A run that you leave without saving is kept as an autosave. ★ marks a level where you "
        "have won."
    )
    AUTO_FOCUS = "EntryList"
    KEYS: ClassVar[KeysByTask] = {
        "Choose": [
            key("k", "move(False)", "↑↓", "Choose a level or a save"),
            key("j", "move(True)", ""),
            key("enter", "campaign", "enter", "Open the campaign", "start"),
            key("enter,w", "open('watch')", "enter", "Watch it learn", "watch"),
            key("enter", "fold", "enter", "Show or hide the autosaves", "open"),
            key("p", "open('play')", "p", "Play against it", "play"),
            key("e,m", "open('edit')", "e", "Edit the map", "edit"),
            key("d,delete", "delete", "d", "Delete an autosave", "delete"),
        ],
        "Start something new": [
            key("n", "new(False)", "n", "A new, blank level", "new level"),
            key("z", "new(True)", "z", "A new maze", "new maze"),
            key("o", "path", "o", "Open a file by its path", "open file"),
        ],
        **EVERYWHERE,
    }
    BINDINGS: ClassVar = bindings_of(KEYS)

    def __init__(self) -> None:
        super().__init__()
        self.list, self.showcase = EntryList(load_preferences().selected), Showcase(self)

    def compose_content(self) -> ComposeResult:
        yield Horizontal(self.list, self.showcase)

    def on_mount(self) -> None:
        self.call_after_refresh(self._begin)  # nothing is read until the first frame is up

    def _begin(self) -> None:
        self.showcase.start()
        self.later(scores.best_scores, self.list.add_scores)
        self._summarise(self.list.batches())

    def _summarise(self, batches: list[list[Entry]]) -> None:
        """One batch after another, so that a large level of the user's does not hold up the rest."""
        if not batches:
            return

        def add(summaries: list[library.Summary]) -> None:
            self.list.add_summaries(dict(zip(batches[0], summaries, strict=True)))
            self._summarise(batches[1:])

        self.later(lambda: [library.summary(entry) for entry in batches[0]], add)

    def keep(self) -> None:
        if self.list.remembered:
            remember(selected=self.list.remembered)

    def close(self) -> None:
        self.showcase.close()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        entry = self.list.chosen
        applies = {
            "campaign": entry is not None and entry.is_campaign,
            "open": entry is not None and not entry.is_campaign,
            "fold": entry is None,
            "delete": entry is None or entry.is_autosave,
        }
        return applies.get(action, True)

    def foremost_keys(self) -> Sequence[str]:
        return "start", "watch", "open", "delete", "play", "edit"

    def draw(self) -> None:
        self.title_bar.show("mcterm", "watch, question and race Monte Carlo learning")
        remark = "" if self.list.chosen else "Autosaves are runs that were left unsaved. This is the latest."
        if entry := self.list.chosen or next(iter(self.list.autosaves), None):
            self.showcase.show(entry, self.list.best_score)
        self.caption.put(self.message() or [[self.palette(remark, "faint")]])

    def on_option_list_option_highlighted(self) -> None:
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        """One click chooses an entry and a second opens it, but one is enough for the autosaves' heading."""
        if event.widget is self.list and (event.chain > 1 or self.list.chosen is None):
            self.app.simulate_key("enter")

    def action_move(self, down: bool) -> None:
        (self.list.action_cursor_down if down else self.list.action_cursor_up)()

    def action_campaign(self) -> None:
        from mcterm.tui.campaign.chapters import CampaignScreen

        self.navigator.go(CampaignScreen())

    def action_fold(self) -> None:
        self.list.fold_or_unfold()

    def action_open(self, purpose: str) -> None:
        if entry := self.list.chosen:
            self._start(opened(entry.source), purpose, entry.is_save)

    def _start(self, agent: Agent, purpose: str, is_save: bool = False) -> None:
        from mcterm.tui.screens.opponent import match_screen
        from mcterm.tui.screens.watch import WatchScreen

        if purpose == "play":
            self.navigator.go(match_screen(agent, is_save))
            return
        if purpose == "edit":
            require_editable(agent.level)
        self.navigator.go(WatchScreen(agent, editing=purpose == "edit"))

    def action_delete(self) -> None:
        """The chosen autosave, or on their heading all of them."""
        doomed = [self.list.chosen] if self.list.chosen else self.list.autosaves

        def delete() -> None:
            try:
                for entry in doomed:
                    library.delete_autosave(entry)
            finally:
                self.list.relist()

        what = "this autosave" if len(doomed) == 1 else f"all {len(doomed):,} autosaves"
        which = f"{self.list.describe(doomed[0])}. " if len(doomed) == 1 else ""
        choices = [("keep", "", lambda: None), (f"delete {what}", "", delete)]
        self.app.push_screen(Menu("Delete", f"{which}A deleted run cannot be brought back.", choices))

    def action_new(self, maze: bool) -> None:
        def accept(size: str) -> object:
            agent = Agent(new_level(size, maze))
            return lambda: self._start(agent, "edit")

        self.ask("Rows and columns:", "9x13" if maze else "5x8", accept)

    def action_path(self) -> None:
        def accept(source: str) -> object:
            agent = opened(source)
            return lambda: self._start(agent, "watch")

        self.ask("A level file, a save, or gym:ID to watch:", "", accept)
