"""A lesson: walk, and then answer questions on that very walk. Its panels appear one at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Input

from mcterm.analysis.evaluation import Evaluation
from mcterm.game.campaign.challenge import Challenge
from mcterm.game.campaign.lesson import Lesson
from mcterm.live.playback import step_by_hand
from mcterm.live.replay import Replay
from mcterm.render.picture import Picture
from mcterm.support.text import signed
from mcterm.tui.campaign.base import LEAVING_KEYS, ChallengeScreen
from mcterm.tui.frames import FrameClock
from mcterm.tui.keys import KeysByTask, arrow_keys, bindings_of, key
from mcterm.tui.widgets.episode_table import EpisodeTable
from mcterm.tui.widgets.inspector import Inspector
from mcterm.tui.worlds.base import Scene
from mcterm.tui.worlds.board import BoardView

_UPDATE_SECONDS, _LONGEST_FLOW_SECONDS = 0.4, 2.5


class LessonScreen(ChallengeScreen):
    ABOUT = (
        "Walk the level yourself, and work out what an agent would learn. A wrong answer costs half a star."
    )
    DEFAULT_CSS = """
    LessonScreen WorldView {
        width: 1fr;
    }
    LessonScreen #side {
        width: 38;
    }
    LessonScreen #table {
        height: 1fr;
    }
    LessonScreen #inspector {
        height: 7;
    }
    LessonScreen #answer {
        width: 30;
        margin: 0 1;
    }
    """
    KEYS: ClassVar[KeysByTask] = {
        "Learn": [
            *arrow_keys("walk", "Walk", "walk"),
            key("enter,space", "go_on", "enter", "Go on", "go on"),
            replace(key("enter", "answer", "enter", "Give your answer", "answer"), priority=True),
            key("w", "take_over", "w", "Watch the agent take over", "watch the agent take over"),
            key("enter", "next_challenge", "enter", "The next challenge", "next challenge"),
        ],
        **LEAVING_KEYS,
    }
    BINDINGS: ClassVar = bindings_of(KEYS)

    def __init__(self, challenge: Challenge, settings: Mapping[str, Any]) -> None:
        super().__init__(challenge, settings)
        self.lesson = Lesson(challenge, Random())
        self.board, self.table, self.inspector = BoardView(), EpisodeTable(), Inspector()
        self.side = Vertical(self.table, self.inspector, id="side")
        self.answer = Input(
            placeholder="type a number, then enter", restrict=r"[-−+\d.,]*", compact=True, id="answer"
        )
        self._replay = Replay(self.lesson.before, self.lesson.trace)
        self._seconds_flowing = 0.0

    def compose_content(self) -> ComposeResult:
        yield self.brief
        yield self.answer
        yield Horizontal(self.board, self.side)

    def on_mount(self) -> None:
        self._clock = FrameClock(self, self._frame)
        self.call_after_refresh(self.later, self.lesson.warm_up, lambda _: None)
        self._after_step()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        step, is_over = self.lesson.step, self.lesson.is_over
        applies = {
            "walk": step.is_a_walk,
            "go_on": not (step.is_a_walk or is_over) and step.answer is None,
            "answer": step.answer is not None,
            "take_over": is_over,
            "next_challenge": is_over,
        }
        return applies.get(action, True)

    def foremost_keys(self) -> Sequence[str]:
        return "walk", "go on", "answer", "next challenge", "watch the agent take over"

    @property
    def _wanted_beat(self) -> int:
        return self.lesson.moved + self.lesson.step.updates_shown

    def draw(self) -> None:
        lesson, replay, level = self.lesson, self._replay, self.challenge.level
        step, snapshot = lesson.step, replay.shown(lesson.agent.snapshot())
        self.show_title("", "a lesson")
        paragraphs = [(step.text, True)]
        if not step.shows_table:
            paragraphs.insert(0, (self.challenge.brief, False))
        self.show_brief(*paragraphs, least_lines=3)
        self.board.show(Scene(Picture(level, snapshot if step.shows_q else None), replay))
        if step.shows_table:
            self.table.show(replay, paused=True)
        if self.inspector.room:
            here = int(level.model.observations[replay.state])
            subject = here if step.subject is None else lesson.trace.observation(step.subject)
            self.inspector.show(Evaluation(snapshot), subject, hint=True)
        usual = ""
        if step.is_a_walk and lesson.moved:
            usual = f"That move paid {signed(lesson.trace.moves[-1].reward)}."
        self.show_caption(usual)

    def _frame(self, seconds: float) -> bool:
        """The return flows back by itself, as far as the lesson has got."""
        replay = self._replay
        replay.tween.elapse(seconds)
        if replay.beat < self._wanted_beat and not replay.tween.is_moving:
            self._seconds_flowing += seconds
            if self._seconds_flowing >= min(_UPDATE_SECONDS, _LONGEST_FLOW_SECONDS / len(replay.trace.moves)):
                self._seconds_flowing = 0.0
                replay.seek(replay.beat + 1)
                self.redraw()
        self.board.show_frame(self._clock.seconds)
        return replay.tween.is_moving or replay.beat < self._wanted_beat

    def _after_step(self) -> None:
        lesson, step = self.lesson, self.lesson.step
        if self._replay.trace is not lesson.trace:
            self._replay = Replay(lesson.before, lesson.trace)
            self._replay.seek(lesson.moved - 1)
            if lesson.moved:
                step_by_hand(self._replay, 1)
        if self._replay.beat > self._wanted_beat:
            self._replay.seek(self._wanted_beat)
        self.side.display, self.inspector.display = step.shows_table, step.shows_q
        is_asking = step.answer is not None
        self.answer.value, self.answer.visible = "", is_asking
        self.set_focus(self.answer if is_asking else None)
        if lesson.is_over and self.stars is None:
            self.finish_attempt(lesson.stars)
        self._clock.wake()
        self.redraw()

    def action_walk(self, way: str) -> None:
        self.clear_messages()
        try:
            self.lesson.move(way)
        finally:
            self._after_step()

    def action_go_on(self) -> None:
        self.clear_messages()
        self.lesson.go_on()
        self._after_step()

    def action_answer(self) -> None:
        is_right, remark = self.lesson.answer(self.answer.value)
        self._after_step()
        self.say(remark, "good" if is_right else "warning", seconds=30)

    def action_take_over(self) -> None:
        from mcterm.tui.screens.watch import WatchScreen

        self.navigator.open(WatchScreen(self.lesson.copy_of_agent(), is_a_visit=True))
