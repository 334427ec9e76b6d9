"""The home screen's list: the campaign, Continue, the levels in their groups, saves and autosaves."""

from collections.abc import Mapping
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from mcterm.game import library
from mcterm.game.library import Entry, Summary
from mcterm.game.scores import Score
from mcterm.render.palette import clipped
from mcterm.support.text import printable

_SAVES_ON_TOP = 3
# Every other option's id is its source.
_CAMPAIGN, _CONTINUE, _AUTOSAVES = "\0campaign", "\0continue", "\0autosaves"


class BrowsedList(OptionList, inherit_bindings=False):
    """Enter is left to the screen, which says in the footer what it will do."""

    BINDINGS: ClassVar[list[BindingType]] = [
        binding for binding in OptionList.BINDINGS if isinstance(binding, Binding) and binding.key != "enter"
    ]


class EntryList(BrowsedList):
    def __init__(self, selected: str) -> None:
        super().__init__(id="entries")
        self._groups = library.level_groups()
        self._saves, self.autosaves = library.saves(), library.autosaves()
        self._summaries: dict[Entry, Summary] = {}
        self._methods_by_level: dict[str, set[str]] = {}  # among the saves
        self._scores: dict[str, Score] = {}
        self._entries: dict[str | None, Entry] = {}  # by the option's id
        self._is_unfolded = False
        self._chosen_id = selected

    @property
    def chosen(self) -> Entry | None:
        """None on the autosaves' heading."""
        return self._entries.get(self.highlighted_option.id) if self.highlighted_option else None

    @property
    def remembered(self) -> str:
        """What to choose next time."""
        return str(self.highlighted_option.id) if self.highlighted_option else ""

    @property
    def best_score(self) -> Score | None:
        return self._score_of(self.chosen) if self.chosen else None

    def describe(self, entry: Entry) -> str:
        found = self._summaries.get(entry, Summary(entry.label))
        return f"{found.name} ({found.detail})" if found.detail else found.name

    def batches(self) -> list[list[Entry]]:
        """Every entry, in the order in which to read them: the user's own levels may be slow."""
        *bundled, own = self._groups.values()
        quick = [*(entry for group in bundled for entry in group), *self._saves[:20], *self.autosaves[:20]]
        return [quick, [library.CAMPAIGN_ENTRY], [*self._saves[20:], *self.autosaves[20:]], own]

    def add_summaries(self, summaries: Mapping[Entry, Summary]) -> None:
        self._summaries |= summaries
        for found in summaries.values():
            if found.method:
                self._methods_by_level.setdefault(found.name, set()).add(found.method)
        self._list()

    def add_scores(self, scores: Mapping[str, Score]) -> None:
        self._scores |= scores
        self._list()

    def fold_or_unfold(self) -> None:
        self._is_unfolded = not self._is_unfolded
        self._list()
        self.scroll_to_highlight(top=True)

    def relist(self) -> None:
        """After autosaves have been deleted."""
        self.autosaves = library.autosaves()
        self._list()

    def on_resize(self) -> None:
        self._list()

    def _list(self) -> None:
        """The highlight stays on its entry, or if that has gone, near where it was."""
        wanted, place, scrolled = self.remembered or self._chosen_id, self.highlighted or 0, self.scroll_y
        self._entries = {}
        options = [self._option(library.CAMPAIGN_ENTRY, _CAMPAIGN, "★ ")]
        if latest := library.latest_run(self._saves, self.autosaves):
            options.append(self._option(latest, _CONTINUE, "▶ Continue "))
        newest, older = self._saves[:_SAVES_ON_TOP], self._saves[_SAVES_ON_TOP:]
        for title, entries in {"Saves": newest, **self._groups, "Older saves": older}.items():
            if entries:
                options += [
                    Option(title, disabled=True),
                    *(self._option(entry, entry.source) for entry in entries),
                ]
        if self.autosaves:
            heading = f"{'▾' if self._is_unfolded else '▸'} Autosaves ({len(self.autosaves):,})"
            options.append(Option(Text(heading, "bold"), _AUTOSAVES))
        if self._is_unfolded:
            options += [self._option(entry, entry.source) for entry in self.autosaves]
        self.set_options(options)
        places = {option.id: index for index, option in enumerate(options) if not option.disabled}
        self.scroll_y = scrolled
        self.highlighted = places.get(wanted, min(places.values(), key=lambda index: abs(index - place)))

    def _option(self, entry: Entry, id: str, lead: str = "  ") -> Option:
        """A name, and its detail: at the right if there is room, and otherwise on a second line."""
        self._entries[id] = entry
        found, score = self._summaries.get(entry, Summary(entry.label)), self._score_of(entry)
        detail = score.badge if score else found.detail
        if found.problem:
            detail = "✖ unreadable"
        width = self.size.width - 3  # less its padding and the scroll bar
        name = clipped(lead + printable(found.name), width)
        if found.method and len(self._methods_by_level[found.name]) > 1:  # such as the two sides of a duel
            detail += f"\n    {printable(found.method)}"
        spare = width - cell_len(name + detail)
        gap = " " * spare if not detail or (spare >= 2 and "\n" not in detail) else "\n    "
        return Option(Text.assemble(name, gap, (detail, "dim")), id)

    def _score_of(self, entry: Entry) -> Score | None:
        found = self._summaries.get(entry)
        return self._scores.get(found.fingerprint) if found else None
