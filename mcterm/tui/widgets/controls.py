"""The settings panel: sliders for ε, γ, α and the speed, and buttons that pause, step and hurry."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from mcterm.learning.snapshot import Snapshot
from mcterm.live.pace import FASTEST_WITH_UPDATES, SPEEDS, speed_label
from mcterm.live.session import Session
from mcterm.live.setting_input import DIALS
from mcterm.support.text import round_count
from mcterm.tui.stage import Room
from mcterm.tui.widgets.key_button import KeyButton
from mcterm.tui.widgets.slider import Slider

AUTO, TURBO = "auto", "turbo"
SPEED_NOTCHES: tuple[int | str, ...] = (
    *(speed for speed in SPEEDS if speed <= FASTEST_WITH_UPDATES),
    AUTO,
    *(speed for speed in SPEEDS if speed > FASTEST_WITH_UPDATES),
    TURBO,
)
_LINES_WITHOUT_EFFECTS = 5


def _speed_texts(notch: int | str) -> tuple[str, str]:
    if isinstance(notch, int):
        return f"{round_count(notch)}/s", speed_label(notch)
    return notch, "with time-lapses" if notch == AUTO else "as fast as it can"


class Controls(Vertical):
    ROOM = Room(31, 6, most_height=11)

    def __init__(self) -> None:
        super().__init__(id="settings", classes="framed")
        self.border_title = "settings"
        self._sliders = {
            name: Slider(
                name, f"{dial.symbol} {dial.word}", [(dial.text(n), dial.effect(n)) for n in dial.notches]
            )
            for name, dial in DIALS.items()
        }
        self._speed = Slider("speed", "speed", [_speed_texts(notch) for notch in SPEED_NOTCHES])
        self._pause = KeyButton("pause", "space", "Pause, or go on (space)")

    def compose(self) -> ComposeResult:
        yield from self._sliders.values()
        yield self._speed
        with Horizontal(id="buttons"):
            yield self._pause
            yield KeyButton("step", "n", "Take one step (n)")
            yield KeyButton("turbo", "t", "Learn at full speed, or stop doing so (t)")
            yield KeyButton("more…", "comma", "Every other setting, such as the method (,)")

    def on_resize(self) -> None:
        """Each spare line lets one more slider say what its value does."""
        for index, slider in enumerate(self.query(Slider)):
            slider.set_class(index < self.size.height - _LINES_WITHOUT_EFFECTS, "-explained")

    def show(self, session: Session, snapshot: Snapshot) -> None:
        for name, slider in self._sliders.items():
            dial = DIALS[name]
            value = dial.value_in(snapshot)
            slider.show(dial.position(value), dial.text(value), dial.effect(value))
        speed = speed_notch(session)
        self._speed.show(SPEED_NOTCHES.index(speed), *_speed_texts(speed))
        self._pause.relabel("go on" if session.paused else "pause")


def speed_notch(session: Session) -> int | str:
    if session.turbo:
        return TURBO
    return session.pace.speed or AUTO
