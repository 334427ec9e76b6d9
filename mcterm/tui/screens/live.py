"""The controls of any screen on which agents learn."""

import time
from collections.abc import Iterator
from pathlib import Path

from mcterm.analysis.coach import Finding
from mcterm.analysis.evaluation import Evaluation
from mcterm.learning.autosave import Saved
from mcterm.learning.resolution import new_seed
from mcterm.learning.settings import shown
from mcterm.live.replay import Replay
from mcterm.live.session import Session
from mcterm.live.setting_input import nudged, typed_settings
from mcterm.render.palette import GOLD, PINK, SKY, Line, width_of
from mcterm.render.picture import Picture
from mcterm.render.views import VIEWS
from mcterm.support.errors import McTermError
from mcterm.support.text import shell_word, slug, wrapped
from mcterm.tui.screens.base import BaseScreen, key
from mcterm.tui.widgets.curve_panel import CURVES
from mcterm.tui.widgets.panel import Panel, clipped
from mcterm.tui.worlds.base import Scene

FRAMES_PER_SECOND = 25

PACE_KEYS = [
    key("space", "pause", "space", "Pause or go on", "pause"),
    key("n,right_square_bracket", "step(1)", "n", "One step", "step"),
    key("left_square_bracket", "step(-1)", "[", "One step back"),
    key("N", "episode", "N", "One episode"),
    key("t", "turbo", "t", "Turbo on or off", "turbo"),
    key("plus,equals_sign", "speed(1)", "+", "Faster"),
    key("minus,underscore", "speed(-1)", "-", "Slower, showing every step"),
    key("0", "speed(0)", "0", "Automatic pace"),
]
LEARNING_KEYS = [
    key("e", "nudge('epsilon', False)", "e", "Lower ε: explore less"),
    key("E", "nudge('epsilon', True)", "E", "Raise ε: explore more"),
    key("g", "nudge('gamma', False)", "g", "Lower γ: prefer sooner"),
    key("G", "nudge('gamma', True)", "G", "Raise γ: look further"),
    key("a", "nudge('alpha', False)", "a", "Lower α, down to 1/n"),
    key("A", "nudge('alpha', True)", "A", "Raise α; past 20/n, constant"),
    key("colon", "type('')", "e/g/a", "", "tweak"),
    key("v", "view(1)", "v", "Next view", "view"),
    key("V", "view(-1)", "V", "Previous view"),
    key("c", "curve", "c", "Next curve"),
    key("x", "solver", "x", "Exact solver on or off"),
    key("s", "save", "s", "Save to a new file", "save"),
    key("S", "save_as", "S", "Save as…"),
    key("r", "restart(False)", "r", "Restart"),
    key("R", "restart(True)", "R", "Restart with a new seed"),
]


class LiveScreen(BaseScreen):
    def __init__(self, session: Session, **panels: Panel) -> None:
        super().__init__(**panels)
        self.session = session
        self.side = 0  # the agent that keys apply to
        self.view, self.curve = VIEWS["values"], 0
        self.stepping = False
        self._ticked = time.monotonic()
        self._looks: list[int] = []

    def on_mount(self) -> None:
        self._timer = self.set_interval(1 / FRAMES_PER_SECOND, self._tick, pause=True)
        self.call_after_refresh(self._timer.resume)  # the first frame does not wait for numba

    def on_screen_suspend(self) -> None:
        self.session.halt()

    def _tick(self) -> None:
        now, session = time.monotonic(), self.session
        seconds, self._ticked = min(now - self._ticked, 0.2), now
        if self.app.screen is not self:
            return
        changed, looks = session.tick(seconds), [worker.looks for worker in session.evaluation_workers]
        if session.news:
            self.say(session.news, seconds=20)
            session.news = ""
        elif changed or looks != self._looks:
            self._looks = looks
            self.redraw()

    def redraw(self) -> None:
        self.session.refresh()
        super().redraw()

    def keep(self) -> None:
        self.session.halt()
        for path in self.session.autosaver.keep():
            words = f"Unsaved learning is kept. Resume with: mcterm play {shell_word(path)}"
            self.navigator.parting_words.append(words)

    def close(self) -> None:
        self.session.close()

    def foremost_keys(self) -> tuple[str, ...]:
        when = ("step", "edit", "open", "view") if self.session.paused else ("turbo", "tweak", "view")
        return "A/B", "back", "pause", "save", "play", *when

    def commands(self) -> Iterator[tuple[str, str, str]]:
        for name, symbol in (("epsilon", "ε"), ("gamma", "γ"), ("alpha", "α")):
            yield f"Type a value for {name} ({symbol})", ":", f"type('{name}=')"
        yield "Type any setting", ":", "type('')"
        yield from super().commands()

    def evaluation(self, side: int) -> Evaluation:
        return self.session.evaluation_workers[side].evaluation(self.session.snapshots[side])

    def replay(self, side: int) -> Replay | None:
        return self.session.replays[side] if self.session.replays else None

    def finding(self, side: int) -> Finding | None:
        return self.session.evaluation_workers[side].finding(self.session.snapshots[side])

    def scene(self, side: int, evaluation: Evaluation) -> Scene:
        finding = self.finding(side)
        shows_loops = finding is not None and finding.is_about_a_loop
        return Scene(Picture.of(evaluation, self.view), self.replay(side), shows_loops)

    def complaint_lines(self, finding: Finding, room: int) -> list[Line]:
        """The coach's message in at most `room` lines, and its fix if there is one."""
        palette, offer = self.palette, []
        if finding.fix:
            offer = [palette("  f", "gold", True), palette(f" {finding.fix.label}", "gold")]
        width = self.notes.box.width - width_of(offer) - 2
        parts = wrapped(f"▲ {finding.message}", width)
        parts[room - 1 :] = [clipped(" ".join(parts[room - 1 :]), width)]
        lines = [[palette(" " + part, "explore")] for part in parts if part]
        lines[-1] += offer
        return lines

    def show_title(self, detail: str) -> None:
        session, replay = self.session, self.replay(self.side)
        progress = f"episode {session.snapshots[self.side].episodes:,}"
        if replay:
            progress = f"episode {replay.trace.number:,} · step {replay.moved:,}"
        self.title_bar.show(session.snapshots[0].level.name, detail, progress, *self._status())

    def _status(self) -> tuple[str, str]:
        """Words and a colour."""
        if self.session.paused:
            return "‖ paused", GOLD
        if self.session.turbo:
            return "» turbo", PINK
        return f"▶ {self.session.pace.label}" if self.session.ready else "warming up", SKY

    def action_pause(self) -> None:
        self.session.pause(not self.session.paused)
        self.stepping = False
        self.redraw()

    def action_step(self, beats: int) -> None:
        self.session.step(beats)
        self.stepping = True
        self.clear_messages()
        self.redraw()

    def action_episode(self) -> None:
        self.session.finish_episode()
        self.clear_messages()
        self.redraw()

    def action_turbo(self) -> None:
        self.session.set_turbo(self.session.paused or not self.session.turbo)
        self.stepping = False
        self.redraw()

    def action_speed(self, way: int) -> None:
        self.session.set_turbo(False)
        if way > 0:
            self.session.pace.faster()
        elif way < 0:
            self.session.pace.slower()
        else:
            self.session.pace.speed = None
        self.redraw()

    def action_nudge(self, name: str, up: bool) -> None:
        self._change({name: nudged(self.session.snapshots[self.side], name, up)})

    def action_type(self, initial: str) -> None:
        question = "Change a setting: epsilon=0.2, gamma=0.9, alpha=1/n, visits=every, method=sarsa…"
        self.ask(question, initial, lambda text: self._change(dict(typed_settings(text))))

    def _change(self, changes: dict[str, float | str]) -> None:
        before = self.session.snapshots[self.side].settings
        self.session.change(self.side, **changes)
        after = self.session.latest[self.side].settings
        named = changes.keys() | (after.unlike(before).keys() - {"episodes"})
        told = ", ".join(f"{name} {shown(value)}" for name, value in after.in_use().items() if name in named)
        remarks = [f"From the next episode: {told}.", *after.notes]
        if after.alpha_scale and after.restarts_averages_after(before):
            remarks.append("The averages start again.")
        if after.initial_q < before.initial_q and after.off_policy:
            remarks.append("Q moves down, as off-policy needs; the policy stays.")
        if before.epsilon.over and not after.epsilon.over:
            remarks.append("That replaces ε's schedule.")
        self.say(" ".join(remarks), "accent", 3 * len(remarks))

    def action_view(self, way: int) -> None:
        views = list(VIEWS.values())
        self.view = views[(views.index(self.view) + way) % len(views)]
        if self.view.needs_solver:
            self._solve(True)
        self.say(f"{self.view.name}: {self.view.meaning}", "accent", 3)

    def action_curve(self) -> None:
        self.curve = (self.curve + 1) % len(CURVES)
        self.stepping = False
        self.redraw()

    def action_solver(self) -> None:
        solving = not self.session.evaluation_workers[0].solving
        self._solve(solving)
        self.say(
            "Exact values are being worked out." if solving else "The exact solver is stopped.", "accent", 3
        )

    def _solve(self, solving: bool) -> None:
        for worker in self.session.evaluation_workers:
            worker.switch(solving)

    def action_save(self) -> None:
        self._save(None)

    def action_save_as(self) -> None:
        from mcterm.tui.screens.prompt import confirm_overwrite

        name = slug(self.session.snapshots[0].level.name)
        self.ask("Save the run as:", f"saves/{name}.npz", confirm_overwrite(".npz", self._save))

    def _save(self, path: Path | None) -> None:
        saving = self.session.autosaver.save(self.side, path)

        def outcome() -> Saved:
            try:
                return saving.result()
            except McTermError as error:
                raise McTermError(f"{error} The run is still here: press S to save it elsewhere.") from None

        def report(saved: Saved) -> None:
            remark = ". The run that was there is kept: o opens it." if saved.displaced else ""
            self.say(f"Saved {saved.path}{remark}", seconds=10)

        self.later(outcome, report)

    def action_restart(self, reseed: bool) -> None:
        self.keep()
        self.session.restart(new_seed() if reseed else None)
        seed_now = self.session.latest[0].settings.seed
        self.say(f"Restarted with seed {seed_now}. The last run is kept: o opens it.", "accent", 4)
