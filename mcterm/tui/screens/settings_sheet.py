"""Every setting of a run, each with its choices."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import OptionList, Static

from mcterm.learning.snapshot import Snapshot
from mcterm.live.setting_choices import NO_POLICY, Offer, offers
from mcterm.support.errors import McTermError
from mcterm.support.text import printable
from mcterm.tui.screens.dialog import Dialog
from mcterm.tui.screens.menu import two_columns
from mcterm.tui.screens.prompt import Prompt

_CHOICE_WIDTH = 39


class SettingsSheet(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,comma,q", "app.pop_screen"),
        Binding("left", "app.focus('names')", priority=True),
        Binding("right", "app.focus('choices')", priority=True),
    ]

    def __init__(self, snapshot: Callable[[], Snapshot], apply: Callable[[str, str | None], None]) -> None:
        """`apply` takes a setting's name and its value as it would be typed."""
        super().__init__()
        self._snapshot, self._apply = snapshot, apply
        self._offers = offers(snapshot())
        self._names, self._choices = OptionList(id="names"), OptionList(id="choices")

    @property
    def _offer(self) -> Offer:
        return self._offers[self._names.highlighted or 0]

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Settings", "←↑↓→ move · enter chooses · esc closes"
            yield Horizontal(self._names, self._choices, id="sheet")
            yield Static(id="meaning", markup=False)
            yield self.problem

    def on_mount(self) -> None:
        self._list_settings(self._offers[0].name)

    def _list_settings(self, highlighted: str) -> None:
        self._offers = offers(self._snapshot())
        self._names.set_options(two_columns([(offer.title, offer.now) for offer in self._offers]))
        self._names.highlighted = [offer.name for offer in self._offers].index(highlighted)
        self._list_choices()

    @on(OptionList.OptionHighlighted, "#names")
    def _list_choices(self) -> None:
        offer = self._offer
        rows = [
            (f"{'●' if value == offer.now else '○'} {value}", does) for value, does in offer.choices.items()
        ]
        if offer.can_be_typed:
            rows.append((f"{'○' if offer.now in offer.choices else '●'} other…", "type a value"))
        options = two_columns(rows)
        if max(map(len, options)) > _CHOICE_WIDTH:
            options = [Text.assemble((value, "bold"), f"\n  {does}") for value, does in rows]
        self._choices.set_options(options)
        values = list(offer.choices)
        self._choices.highlighted = values.index(offer.now) if offer.now in values else len(rows) - 1
        warning = " Changing it restarts the run, and keeps this one." if offer.restarts else ""
        self.query_one("#meaning", Static).update(offer.meaning + warning)

    @on(OptionList.OptionSelected, "#names")
    def _go_to_choices(self) -> None:
        self._choices.focus()

    @on(OptionList.OptionSelected, "#choices")
    def _choose(self, event: OptionList.OptionSelected) -> None:
        offer = self._offer
        if event.option_index >= len(offer.choices):
            self.app.push_screen(Prompt(f"{offer.title}: {offer.meaning}", offer.now, self._set))
            return
        try:
            self._set(list(offer.choices)[event.option_index])
        except McTermError as error:
            self.problem.update(printable(error))

    def _set(self, value: str) -> None:
        offer = self._offer
        if value != offer.now:
            self._apply(offer.name, None if value == NO_POLICY and offer.restarts else value)
        self.problem.update("")
        self._list_settings(offer.name)
        self._names.focus()
