"""Watching a table made elsewhere play, frozen, until the user asks it to learn."""

from collections.abc import Sequence
from typing import ClassVar

from mcterm.analysis.evaluation import Evaluation
from mcterm.formats.table_agents import TableRun
from mcterm.learning.given_table import FrozenAgent
from mcterm.live.session import Session
from mcterm.render.narration import narrate
from mcterm.render.palette import Line, Palette, clipped, paragraph
from mcterm.render.views import VIEWS
from mcterm.support.text import number, plural
from mcterm.tui.keys import EVERYWHERE, KeysByTask, bindings_of, key
from mcterm.tui.screens.base import BaseScreen
from mcterm.tui.screens.live_keys import PACE_KEYS
from mcterm.tui.screens.notice import Notice
from mcterm.tui.screens.observing import LOOKING_KEYS, ObservingScreen
from mcterm.tui.stage import Room
from mcterm.tui.widgets.panel import Panel


class TableScreen(ObservingScreen):
    ABOUT = (
        "Your table plays its best action at every step, and nothing in it changes. The mistakes view shows "
        "where it could do better. Press l to let it go on learning: your file is never written to."
    )
    KEYS: ClassVar[KeysByTask] = {
        "Your table": [
            key("l", "learn", "l", "Let it learn from here", "let it learn"),
            key("p", "versus", "p", "Play against it", "play"),
            key("i", "reading", "i", "How it was read", "reading"),
            key("t", "turbo", "t", "Turbo: play at full speed", "turbo"),
            key("t", "leave_turbo", "t", "Leave turbo", "watch"),
        ],
        "Run it": [binding for binding in PACE_KEYS if binding.key not in ("t", "B")],
        "Look closer": LOOKING_KEYS,
        **EVERYWHERE,
    }
    BINDINGS: ClassVar = bindings_of(KEYS)

    def __init__(self, run: TableRun, until_stable: int | None = None) -> None:
        self.summary = Panel(id="summary", classes="framed")
        super().__init__(Session([FrozenAgent(run.agent)], is_coached=False), self.summary, Room(50, 7))
        self._run, self._until_stable, self.view = run, until_stable, VIEWS[run.view]
        self.algorithm.heading = "how it would learn"
        self.opening_dialog = _reading(run) if run.warnings else None

    @property
    def detail(self) -> str:
        return f"{self._run.name}, frozen"

    def on_mount(self) -> None:
        self.view_bar.tabs.active = self._run.view

    def foremost_keys(self) -> Sequence[str]:
        return "let it learn", "pause", "go on", "step", "view", "play", "turbo", "watch", "cell"

    def draw(self) -> None:
        super().draw()
        if self.summary.room:
            self.summary.entitle("your table")
            self.summary.put(self._summary_lines(self.session.evaluation(0)))

    def _summary_lines(self, evaluation: Evaluation) -> list[Line]:
        """As many whole paragraphs as fit."""
        (width, height), history = self.summary.room, evaluation.snapshot.history
        paragraphs = []
        if evaluation.greedy and evaluation.optimal:
            worth, best = number(evaluation.greedy.value), number(evaluation.optimal.value)
            gamma = evaluation.greedy.gamma
            paragraphs.append((f"Worth {worth} at γ {gamma:g}. The best is {best}.", "exact"))
        if history.episodes:
            mean = number(history.total("episode_return") / history.episodes, 3)
            paragraphs.append((f"So far it has earned {mean} an episode.", "reward"))
        if warnings := self._run.warnings:
            paragraphs.append((f"▲ {plural(len(warnings), 'warning')}: press i.", "warning"))
        paragraphs.append((self._run.reading, "faint"))
        lines: list[Line] = []
        for text, style in paragraphs:
            more = paragraph(text, width, self.palette, style)
            lines += more if len(lines) + len(more) <= height else []
        return lines

    def caption_lines(self) -> list[Line]:
        (width, room), replay, palette = self.caption.room, self.session.replay(0), self.palette
        lower = self.message() or [
            [
                palette(
                    clipped("Frozen: it plays your table, and learns nothing until you press l.", width),
                    "faint",
                )
            ]
        ]
        upper = narrate(replay, palette, width, 1) if replay else []
        return [*[[]] * room, *upper, *lower][-room:]

    def action_reading(self) -> None:
        self.app.push_screen(_reading(self._run))

    def action_learn(self) -> None:
        from mcterm.tui.screens.watch import WatchScreen

        screen = WatchScreen(self._run.agent, self._run.episodes, self._until_stable)
        screen.opening_notes = [
            f"It learns on from {self._run.name}. Now that it explores, the exact values are those of "
            "exploring, and lower. c shows whether its greedy policy improves."
        ]
        self.navigator.go(screen)

    def action_versus(self) -> None:
        self.session.halt()
        self.navigator.open(match_against_table(self._run._replace(warnings=[])))


def match_against_table(run: TableRun, rounds: int | None = None) -> BaseScreen:
    from mcterm.tui.screens.opponent import match_against

    screen = match_against(run.agent.snapshot(), rounds, name=run.name)
    screen.opening_dialog = _reading(run) if run.warnings else None
    return screen


def _reading(run: TableRun) -> Notice:
    def lines(width: int, palette: Palette) -> list[Line]:
        warnings = [
            line for text in run.warnings for line in (*paragraph(text, width, palette, "warning"), [])
        ]
        return [*warnings, *paragraph(run.reading, width, palette)]

    return Notice(run.name, lines)
