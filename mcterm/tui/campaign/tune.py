"""A `tune` challenge: choose the permitted settings."""

from collections.abc import Mapping
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.containers import Vertical

from mcterm.game.campaign.challenge import Challenge
from mcterm.game.campaign.knobs import knob_for
from mcterm.learning.agent import Agent
from mcterm.learning.methods import METHODS
from mcterm.learning.resolution import resolve
from mcterm.learning.settings import shown
from mcterm.live.setting_choices import offers_by_name
from mcterm.live.setting_input import DIALS
from mcterm.tui.campaign.base import LEAVING_KEYS
from mcterm.tui.campaign.crowd import ATTEMPT_KEYS, CrowdScreen
from mcterm.tui.keys import KeysByTask, bindings_of, key
from mcterm.tui.widgets.slider import ChoiceList, Slider
from mcterm.tui.worlds import world_view

_LONGEST_VALUE_BESIDE = 6  # a longer one, such as a method's name, goes under its slider
_SHRINKING_STEPS = (
    "α is how far a new return moves an estimate. Here it shrinks as n, the count of returns, grows. 1/n is "
    "the plain average, and 10/n forgets faster."
)


class TuneScreen(CrowdScreen):
    ABOUT = (
        "Choose the settings, and a crowd of agents learns with them, each with its own luck. Each is then "
        "scored exactly. The luck is the same in every attempt, so the same settings get the same result."
    )
    DEFAULT_CSS = """
    TuneScreen #knobs {
        height: auto;
    }
    TuneScreen #crowd {
        height: 1.3fr;
    }
    """
    KEYS: ClassVar[KeysByTask] = {
        "Tune": [
            key("left", "turn(-1)", "←→", "Change the setting", "change"),
            key("right", "turn(1)", ""),
            key("up", "choose(-1)", "↑↓", "Choose a setting", "choose"),
            key("down", "choose(1)", ""),
            *ATTEMPT_KEYS,
        ],
        **LEAVING_KEYS,
    }
    BINDINGS: ClassVar = bindings_of(KEYS)

    def __init__(self, challenge: Challenge, settings: Mapping[str, Any]) -> None:
        super().__init__(challenge, settings, world_view(challenge.level))
        self._offers = offers_by_name(Agent(challenge.level).snapshot())
        self.knobs = [
            knob_for(challenge, name, self._usual_notches(name), settings.get(name))
            for name in challenge.may_change
        ]
        self._notches, self._chosen = [knob.start for knob in self.knobs], 0
        self._is_a_list = len(self.knobs) == 1 and not self._offers[self.knobs[0].name].can_be_typed
        widget = ChoiceList if self._is_a_list else Slider
        self._sliders = [
            widget(name, self._offers[name].title, [self._texts(name, each) for each in notches])
            for name, notches, _ in self.knobs
        ]

    def _usual_notches(self, name: str) -> list[Any]:
        return list(DIALS[name].notches if name in DIALS else self._offers[name].choices)

    def _texts(self, name: str, value: Any) -> tuple[str, str]:
        """Beside the slider, and under it."""
        text = shown(value)
        if len(text) > _LONGEST_VALUE_BESIDE and not self._is_a_list:
            return "", text
        if name in DIALS and value in DIALS[name].notches:
            return text, DIALS[name].effect(value)
        return text, ""

    @property
    def _values(self) -> dict[str, Any]:
        return {knob.name: knob.notches[notch] for knob, notch in zip(self.knobs, self._notches, strict=True)}

    def changes(self) -> dict[str, Any]:
        """Without any that the chosen method has no use for."""
        values = self._values
        method = {name: value for name, value in values.items() if name == "method"}
        in_use = resolve(self.challenge.level, method).in_use()
        return {name: value for name, value in values.items() if name in in_use}

    def choice_in_brief(self) -> str:
        return " ".join(map(shown, self.changes().values()))

    def compose_controls(self) -> ComposeResult:
        for slider in self._sliders:
            slider.add_class("-explained")
        knobs = Vertical(*self._sliders, id="knobs", classes="framed")
        knobs.border_title = "your setting" if len(self.knobs) == 1 else "your settings"
        yield knobs

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "choose":
            return len(self.knobs) > 1 or self._is_a_list
        return super().check_action(action, parameters)

    def draw_controls(self) -> str:
        values = self._values
        for index, (slider, knob) in enumerate(zip(self._sliders, self.knobs, strict=True)):
            slider.is_chosen = index == self._chosen and len(self.knobs) > 1
            slider.show(self._notches[index], *self._texts(knob.name, values[knob.name]))
        offer = self._offers[self.knobs[self._chosen].name]
        value = shown(values[offer.name])
        if not offer.can_be_typed:
            return METHODS[value].explanation if value in METHODS else f"{value}: {offer.choices[value]}."
        if value.endswith("/n"):
            return _SHRINKING_STEPS
        return f"{offer.title}: {offer.meaning}"

    def _turn_to(self, index: int, notch: int) -> None:
        if not self._is_running:
            self._chosen, self._notches[index] = index, min(max(notch, 0), len(self.knobs[index].notches) - 1)
            self.after_change()

    def on_slider_moved(self, event: Slider.Moved) -> None:
        self._turn_to(self._sliders.index(event.slider), event.notch)

    def on_slider_nudged(self, event: Slider.Nudged) -> None:
        self._chosen = self._sliders.index(event.slider)
        self.action_turn(1 if event.up else -1)

    def action_turn(self, way: int) -> None:
        self._turn_to(self._chosen, self._notches[self._chosen] + way)

    def action_choose(self, way: int) -> None:
        if self._is_a_list:
            self.action_turn(way)
            return
        self._chosen = (self._chosen + way) % len(self.knobs)
        self.redraw()
