"""The pace and the views of any screen on which agents learn."""

import time
from collections.abc import Sequence

from textual.widgets import Tabs

from mcterm.analysis.evaluation import Evaluation
from mcterm.live.session import Session
from mcterm.render.commentary import status_of
from mcterm.render.picture import Picture
from mcterm.render.views import VIEWS
from mcterm.tui.frames import FrameClock
from mcterm.tui.screens.base import BaseScreen
from mcterm.tui.widgets.curve_panel import CURVES, CurvePanel, Run
from mcterm.tui.widgets.view_bar import ViewBar
from mcterm.tui.worlds.base import Scene, WorldView
from mcterm.worlds.level import Level

# While episodes go by unseen every number changes in every frame, and nobody can read them faster.
_BLURRED_FRAME_SECONDS = 1 / 21


class LiveScreen(BaseScreen):
    def __init__(self, session: Session, worlds: Sequence[WorldView]) -> None:
        super().__init__()
        self.session, self.worlds = session, worlds
        self.view_bar = ViewBar()
        self.curves = CurvePanel("curve"), CurvePanel("second-curve")
        self.side = 0  # the agent that keys apply to
        self.view, self.curve = VIEWS["values"], 0
        self.stepping = False
        self.clock: FrameClock | None = None
        self._looks: list[int] = []
        self._is_behind = False
        self._drawn_at = 0.0

    @property
    def level(self) -> Level:
        return self.session.snapshots[0].level

    @property
    def pictured_level(self) -> Level:
        return self.level

    @property
    def detail(self) -> str:
        """What the title says after the level's name."""
        return self.session.snapshots[0].settings.title

    @property
    def meaning(self) -> str:
        """Of the view, as it is drawn just now."""
        return self.worlds[0].meaning_of(self.view)

    @property
    def has_news(self) -> bool:
        """Whether a panel has something to show that the session knows nothing of."""
        return False

    def on_mount(self) -> None:
        self.call_after_refresh(self._start_clock)  # the first frame does not wait for numba

    def _start_clock(self) -> None:
        self.clock = FrameClock(self, self._frame)

    def on_screen_suspend(self) -> None:
        self.session.halt()

    def _frame(self, seconds: float) -> bool:
        session = self.session
        looks = [session.ready, *(worker.looks for worker in session.evaluation_workers)]
        has_moved_on = session.tick(seconds)
        self._is_behind |= has_moved_on or looks != self._looks or self.has_news
        self._looks = looks
        is_a_new_beat = has_moved_on and bool(session.replays)
        if session.news:
            self.tell_why_it_stopped(session.news)
            session.news = ""
        elif is_a_new_beat or (
            self._is_behind and time.monotonic() >= self._drawn_at + _BLURRED_FRAME_SECONDS
        ):
            self.redraw()
        elif self.clock and seconds:
            for world in self.worlds:
                world.show_frame(self.clock.seconds)
        return self._is_behind or self.has_news or not session.is_still

    def tell_why_it_stopped(self, news: str) -> None:
        self.say(news, seconds=20)

    def redraw(self) -> None:
        self._is_behind, self._drawn_at = False, time.monotonic()
        self.session.refresh()
        super().redraw()
        if self.clock and (self.has_news or not self.session.is_still):
            self.clock.wake()

    def draw_shared(self, evaluations: Sequence[Evaluation]) -> None:
        """The title, the legend and the curves."""
        session = self.session
        self._draw_title()
        self.view_bar.show(self.worlds[0].legend(self.view_bar.legend_width))
        runs = [
            Run(evaluation, log, worker.points)
            for evaluation, log, worker in zip(
                evaluations, session.logs, session.evaluation_workers, strict=True
            )
        ]
        for offset, panel in enumerate(self.curves):
            if panel.room:
                panel.show(CURVES[(self.curve + offset) % len(CURVES)], runs)

    def _draw_title(self) -> None:
        session, replay = self.session, self.session.replay(self.side)
        episodes = replay.trace.number if replay else session.snapshots[self.side].episodes
        self.title_bar.show(
            self.level.name, self.detail, f"episode {episodes:,}", *status_of(session, self.side)
        )

    def close(self) -> None:
        self.session.close()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        paused = self.session.paused
        in_turbo = self.session.turbo and not paused
        applies = {"pause": not paused, "resume": paused, "turbo": not in_turbo, "leave_turbo": in_turbo}
        return applies.get(action, True)

    def scene(self, side: int, picture: Picture) -> Scene:
        finding = self.session.finding(side)
        return Scene(
            picture, self.session.replay(side), shows_loops=finding is not None and finding.is_about_a_loop
        )

    # Pace

    def action_pause(self) -> None:
        """The title answers at once. Every number may have changed, and they follow in the next frame."""
        self.session.pause()
        self._draw_title()
        self._is_behind, self._drawn_at = True, time.monotonic()

    def action_resume(self) -> None:
        self.session.pause(False)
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

    def action_first_update(self) -> None:
        self.session.go_to_first_update()
        self.action_step(0)

    def action_turbo(self) -> None:
        self.session.set_turbo(True)
        self.stepping = False
        self.redraw()

    def action_leave_turbo(self) -> None:
        self.session.set_turbo(False)
        self.redraw()

    def action_speed(self, way: int) -> None:
        self.session.set_turbo(False)
        if way > 0:
            self.session.pace.faster()
        elif way < 0:
            self.session.pace.slower()
        else:
            self.session.pace.choose(None)
        self.redraw()

    # Views

    def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        if (name := self.view_bar.tabs.active) != self.view.name:
            self._show_view(name)

    def action_view(self, way: int) -> None:
        names = list(VIEWS)
        name = self.view_bar.tabs.active = names[(names.index(self.view.name) + way) % len(names)]
        self._show_view(name)

    def _show_view(self, name: str) -> None:
        self.view = VIEWS[name]
        if self.view.needs_solver:
            self._solve(True)
        self.say(self.meaning, "text", 4)

    def action_curve(self) -> None:
        self.curve = (self.curve + 1) % len(CURVES)
        self.stepping = False
        self.say(CURVES[self.curve].about, "text", 4)

    def action_zoom(self, inwards: bool) -> None:
        for world in self.worlds:
            world.zoom(inwards)
        self.redraw()

    def action_solver(self) -> None:
        solving = not self.session.evaluation_workers[0].solving
        self._solve(solving)
        self.say(
            "Exact values are being worked out." if solving else "The exact solver is stopped.", "exact", 3
        )

    def _solve(self, solving: bool) -> None:
        for worker in self.session.evaluation_workers:
            worker.switch(solving)
