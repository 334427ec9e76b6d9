"""The controls of a screen whose learners are mcterm's own: their settings, restarting and saving."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mcterm.analysis.evaluation import Evaluation
from mcterm.learning.autosave import Saved
from mcterm.learning.resolution import FIXED_ONCE_BEGUN, new_seed
from mcterm.live.setting_input import DIALS, Value, remarks_on_change, typed_settings
from mcterm.support.errors import McTermError
from mcterm.support.text import shell_word, slug
from mcterm.tui.screens.live import LiveScreen
from mcterm.tui.widgets.controls import SPEED_NOTCHES, TURBO, Controls, speed_notch
from mcterm.tui.widgets.slider import Slider


class TuningScreen(LiveScreen):
    controls: Controls  # a subclass makes it, and gives it a place

    def draw_shared(self, evaluations: Sequence[Evaluation]) -> None:
        super().draw_shared(evaluations)
        self.controls.show(self.session, self.session.snapshots[self.side])

    def keep(self) -> None:
        for path in self.session.keep():
            words = f"Unsaved learning is kept. Resume with: mcterm play {shell_word(path)}"
            self.navigator.parting_words.append(words)

    def commands(self) -> Iterator[tuple[str, str, str]]:
        for dial in DIALS.values():
            yield f"Type a value for {dial.name} ({dial.symbol})", ":", f"type('{dial.name}=')"
        yield from super().commands()

    def _set_speed(self, notch: int) -> None:
        speed = SPEED_NOTCHES[min(max(notch, 0), len(SPEED_NOTCHES) - 1)]
        self.session.set_turbo(speed == TURBO)
        self.session.pace.choose(speed if isinstance(speed, int) else None)
        self.redraw()

    # Settings

    def on_slider_moved(self, event: Slider.Moved) -> None:
        dial = DIALS.get(str(event.slider.id))
        with self.reporting():
            if dial:
                self.change({dial.name: dial.notches[event.notch]})
            else:
                self._set_speed(event.notch)

    def on_slider_nudged(self, event: Slider.Nudged) -> None:
        with self.reporting():
            if event.slider.id in DIALS:
                self.action_nudge(event.slider.id, event.up)
            else:
                self._set_speed(SPEED_NOTCHES.index(speed_notch(self.session)) + (1 if event.up else -1))

    def action_nudge(self, name: str, up: bool) -> None:
        self.change({name: DIALS[name].nudged(self.session.snapshots[self.side], up)})

    def action_type(self, initial: str) -> None:
        question = "Change a setting: epsilon=0.2, gamma=0.9, alpha=1/n, visits=every, method=sarsa…"
        self.ask(question, initial, lambda text: self.change(dict(typed_settings(text))))

    def action_settings(self) -> None:
        from mcterm.tui.screens.settings_sheet import SettingsSheet

        def apply(name: str, value: str | None) -> None:
            if name in FIXED_ONCE_BEGUN:
                self._restart({name: value})
            else:
                self.change({name: str(value)})

        self.app.push_screen(SettingsSheet(lambda: self.session.latest[self.side], apply))

    def change(self, changes: dict[str, Value]) -> None:
        before = self.session.snapshots[self.side].settings
        self.session.change(self.side, **changes)
        remarks = remarks_on_change(before, self.session.latest[self.side], changes.keys())
        self.say(" ".join(remarks), "accent", 1 + 3 * len(remarks))

    def action_restart(self, reseed: bool) -> None:
        self._restart({"seed": new_seed()} if reseed else {})

    def _restart(self, changes: dict[str, object]) -> None:
        kept = self.session.keep()
        self.session.restart(changes)
        remark = " The last run is kept: o lists it." if kept else ""
        self.say(f"Restarted with seed {self.session.latest[0].settings.seed}.{remark}", "accent", 3)

    # Saving

    def action_save(self) -> None:
        self._save(None)

    def action_save_as(self) -> None:
        from mcterm.tui.screens.prompt import confirm_overwrite

        self.ask(
            "Save the run as:", f"saves/{slug(self.level.name)}.npz", confirm_overwrite(".npz", self._save)
        )

    def _save(self, path: Path | None) -> None:
        saving = self.session.autosaver.save(self.side, path)

        def outcome() -> Saved:
            try:
                return saving.result()
            except McTermError as error:
                raise McTermError(f"{error} The run is still here: press S to save it elsewhere.") from None

        def report(saved: Saved) -> None:
            remark = ". The run that was there is kept: o lists it." if saved.displaced else ""
            self.say(f"Saved {saved.path}{remark}", seconds=10)

        self.later(outcome, report)
