"""The front door: bundled levels, the user's own, and saves."""

from typing import ClassVar

from textual.binding import BindingType

from mcterm.game import scores
from mcterm.game.editing import new_level, require_editable
from mcterm.game.library import Entry, Summary, entries, opened, summary
from mcterm.learning.agent import Agent
from mcterm.render.palette import Line
from mcterm.support.text import printable, shell_word, wrapped
from mcterm.tui import layout
from mcterm.tui.screens.base import HELP_AND_QUIT, BaseScreen, key
from mcterm.tui.screens.watch import WatchScreen
from mcterm.tui.widgets.entry_list import EntryList
from mcterm.tui.widgets.panel import Panel
from mcterm.tui.widgets.preview import Preview


class PickerScreen(BaseScreen):
    ABOUT = """\
Your own levels are listed from levels/, and saves from saves/, in the
folder where mcterm was started. ★ marks a level where you have won."""
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter,w", "open('watch')", "enter", "Watch it learn", "watch"),
        key("p", "open('play')", "p", "Play against it", "play"),
        key("e,m", "open('edit')", "e", "Edit the map", "edit"),
        key("n", "new(False)", "n", "A new, blank level", "new level"),
        key("z", "new(True)", "z", "A new maze", "new maze"),
        key("o", "path", "o", "Open a file by its path", "open…"),
        key("up,k", "move(-1)", "↑↓", "Choose", "choose"),
        key("down,j", "move(1)", ""),
        key("pageup", "move(-10)", ""),
        key("pagedown", "move(10)", ""),
        key("home", "move(-1000000)", ""),
        key("end", "move(1000000)", "end", "The end of the list"),
        *HELP_AND_QUIT,
    ]

    def __init__(self) -> None:
        self.list, self.preview, self.about = EntryList(entries()), Preview(), Panel()
        super().__init__(list=self.list, preview=self.preview, about=self.about)
        self._summaries: dict[Entry, Summary] = {}
        self._best: dict[str, scores.Score] = {}
        self._reading = True  # nothing is read until the first frame is up

    def on_mount(self) -> None:
        self.call_after_refresh(self._begin)

    def _begin(self) -> None:
        self._reading = False
        self.later(scores.best_scores, self._best.update)
        self.redraw()

    def place_panels(self, width: int, height: int) -> layout.Places:
        places, body = layout.frame(width, height, dials=False)
        left, right = layout.across(
            body.shrink((1, 1, 0, 1)), ("left", min(width // 3 + 2, 44)), ("right", 0)
        ).values()
        return places | {"list": left} | layout.down(right, ("about", 5), ("preview", 0))

    def draw(self) -> None:
        self.title_bar.show("mcterm", "watch, question and race Monte Carlo learning")
        won = {level for level, score in self._best.items() if score.result > 0}
        self.list.show(self._summaries, won)
        found = self._summaries.get(self.list.chosen)
        self.about.put(self._describe(found) if found else [self.about.heading("…")])
        self.preview.show_level(found and found.level, found and found.snapshot)
        self.notes.put(self.message())
        self._read_next()

    def _describe(self, found: Summary) -> list[Line]:
        palette, width, entry = self.palette, self.about.box.width, self.list.chosen
        lines = [self.about.heading(printable(found.name))]
        text = wrapped(printable(found.problem or found.about), width)
        lines += [
            [palette(line, "bad" if found.problem else "text")] for line in text[: 4 if found.problem else 2]
        ]
        if best := self._best.get(found.fingerprint):
            lines += [[palette(line, "gold")] for line in wrapped(f"Your best: {best}", width)]
        command = f"mcterm play {printable(shell_word(entry.source))}"
        if len(command) <= width:  # half of one is no use
            lines.append([palette(command, "faint")])
        return lines

    def _read_next(self) -> None:
        """One file at a time: the chosen one, and then the others in sight."""
        chosen, known = self.list.chosen, self._summaries
        unread = [entry for entry in self.list.in_sight if entry not in known]
        if chosen not in known or not (known[chosen].level or known[chosen].problem):
            unread.insert(0, chosen)
        if self._reading or not unread:
            return
        self._reading, entry = True, unread[0]

        def learn(found: Summary) -> None:
            if entry == chosen:  # only the chosen level stays in memory
                known.update({other: known[other]._replace(level=None, snapshot=None) for other in known})
            known[entry], self._reading = found, False

        self.later(lambda: summary(entry, in_full=entry == chosen), learn)

    def action_move(self, rows: int) -> None:
        self.list.move(rows)

    def action_open(self, purpose: str) -> None:
        entry = self.list.chosen
        self._start(opened(entry.source), purpose, entry.is_save)

    def _start(self, agent: Agent, purpose: str, is_save: bool = False) -> None:
        if purpose == "play":
            from mcterm.tui.screens.opponent import match_screen

            self.navigator.go(match_screen(agent, is_save))
            return
        if purpose == "edit":
            require_editable(agent.level)
        self.navigator.go(WatchScreen(agent, editing=purpose == "edit"))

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
