"""A challenge that is scored by a crowd of agents: see them learn, and then how they ended."""

from collections.abc import Mapping, Sequence
from time import monotonic
from typing import Any, NamedTuple

import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.geometry import Size

from mcterm.game.campaign.challenge import Challenge
from mcterm.game.campaign.crowd import Attempt, Standing
from mcterm.game.campaign.measures import cells_marked
from mcterm.learning.agent import Agent
from mcterm.learning.resolution import resolve
from mcterm.learning.snapshot import Snapshot
from mcterm.render.board.overlay import Mark
from mcterm.render.crowd import Try, draw_crowd, draw_result, footnote
from mcterm.render.palette import Line, paragraph
from mcterm.render.picture import Picture
from mcterm.support.text import plural
from mcterm.tui.campaign.base import ChallengeScreen
from mcterm.tui.keys import key
from mcterm.tui.widgets.panel import Panel
from mcterm.tui.worlds.base import Scene, WorldView
from mcterm.tui.worlds.board import BoardView
from mcterm.worlds.level import Level

_STAGES, _ATTEMPT_SECONDS, _LEAST_STAGE_SECONDS = 7, 1.3, 0.04
_LINES_FOR_A_CHART_AND_BARS, _LEAST_RESULT_LINES = 38, 6
_LEGEND = "Arrows: a typical agent's best moves (∗ is a tie). Numbers: value, then visits."
ATTEMPT_KEYS = [
    key("enter", "attempt", "enter", "Let the agents learn", "try it"),
    key("enter", "next_challenge", "enter", "The next challenge", "next challenge"),
    key("w", "watch(0)", "w", "Watch the worst agent learn", "watch worst"),
    key("b", "watch(-1)", "b", "Watch the best agent learn", "best"),
]


class _Learned(NamedTuple):
    attempt: Attempt
    standings: list[Standing]
    typical: Snapshot  # the agent with the median score


class CrowdPanel(Panel):
    ABOUT = "Each bar counts the agents that have this score. Those to the right of the line have made it."


class CrowdScreen(ChallengeScreen):
    DEFAULT_CSS = """
    CrowdScreen #field {
        width: 1fr;
    }
    CrowdScreen #field WorldView {
        height: 1fr;
    }
    CrowdScreen #crowd {
        height: 1fr;
        display: none;
    }
    CrowdScreen.-tall #crowd {
        max-height: 15;
    }
    CrowdScreen.-attempted #crowd {
        display: block;
    }
    CrowdScreen #side {
        width: 32;
    }
    CrowdScreen.-wide #side {
        width: 44;
    }
    CrowdScreen #result {
        height: 1fr;
    }
    """

    def __init__(self, challenge: Challenge, settings: Mapping[str, Any], world: WorldView) -> None:
        super().__init__(challenge, settings)
        self.world = world
        self._budget = plural(resolve(challenge.level, {}).episodes, "episode")
        self.crowd = CrowdPanel(id="crowd", classes="framed")
        self.result = Panel(id="result", classes="framed")
        if isinstance(world, BoardView):
            world.marks = _goal_marks(challenge)
        self._attempt: Attempt | None = None  # the last, whose standings these are
        self._standings: list[Standing] = []
        self._stage = 0  # the standing in sight
        self._typical: Snapshot | None = None  # once the crowd has finished
        self._is_running = self._has_left = False
        self._tries: list[Try] = []

    @property
    def level(self) -> Level:
        return self.challenge.level

    def changes(self) -> dict[str, Any]:
        """The settings that the player has chosen."""
        return {}

    def choice_in_brief(self) -> str:
        """For the list of attempts."""
        return f"attempt {len(self._tries) + 1}"

    def compose_controls(self) -> ComposeResult:
        raise NotImplementedError

    def draw_controls(self) -> str:
        """Returns what to say of them."""
        raise NotImplementedError

    def compose_content(self) -> ComposeResult:
        yield self.brief
        with Horizontal():
            yield Vertical(self.world, self.crowd, id="field")
            with Vertical(id="side"):
                yield from self.compose_controls()
                yield self.result

    def lay_out(self, content: Size) -> None:
        """A map can shrink to make room for the bars. A chart cannot, and gives way to them."""
        can_share = isinstance(self.world, BoardView) or content.height >= _LINES_FOR_A_CHART_AND_BARS
        self.world.display = can_share or not self._standings

    def on_mount(self) -> None:
        self.call_after_refresh(self.later, self._warm_up, lambda _: None)

    def _warm_up(self) -> None:
        """The kernel and the solver are loaded while the player reads the brief."""
        self.challenge.goal.score(Agent(self.challenge.level).train(1).snapshot())

    def close(self) -> None:
        self._has_left = True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        applies = {
            "attempt": not self.stars,
            "next_challenge": bool(self.stars),
            "watch": bool(self._standings) and not self._is_running,
        }
        return applies.get(action, True)

    def foremost_keys(self) -> Sequence[str]:
        return "try it", "next challenge", "change", "choose", "place", "move", "back", "watch worst", "best"

    def after_change(self) -> None:
        """The result in sight is no longer that of what the player has chosen."""
        self.stars = None
        self.clear_messages()
        self.redraw()

    def draw(self) -> None:
        challenge, level = self.challenge, self.level
        self.show_title(f"{self._budget} each", "learning…" if self._is_running else "your turn")
        task = f"Get {challenge.stars[0]} of {challenge.agents} agents to {challenge.goal.aim}."
        self.show_brief((challenge.brief, False), (task, True))
        typical = self._typical if self._typical and self._typical.level is level else None
        self.world.show(Scene(Picture(level, typical)))
        if self._standings and self.crowd.room:
            now, final = self._standings[self._stage], self._standings[-1]
            self.crowd.entitle(challenge.goal.measure.title, footnote(now))
            self.crowd.put(draw_crowd(now, final, *self.crowd.room, self.palette))
        self._draw_result()
        self.show_caption(self.draw_controls())

    def _draw_result(self) -> None:
        now = self._standings[self._stage] if self._standings else None
        self.result.entitle("result")
        if not self.result.room:
            return
        (width, height), palette = self.result.room, self.palette
        legend = []
        if self._typical and self.world.display and isinstance(self.world, BoardView):
            legend = paragraph(_LEGEND, width, palette, "faint")
        if height - len(legend) < _LEAST_RESULT_LINES:
            legend = []
        lines = draw_result(self.challenge, now, self._tries, width, height - len(legend), palette)
        gap: list[Line] = [[] for _ in range(height - len(lines) - len(legend))]
        self.result.put(lines + gap + legend)

    def action_attempt(self) -> None:
        if self._is_running:
            return
        if self.stars is not None:
            self.say("The same choice always gets the same result. Change something first.", "warning")
            return
        attempt = Attempt(self.challenge, self.changes(), self.level)
        self._is_running, self.stars = True, None
        self.clear_messages()
        self.redraw()
        due = monotonic() + _ATTEMPT_SECONDS
        self.later(lambda: self._learn(attempt), lambda learned: self._show_learning(learned, due))

    def _learn(self, attempt: Attempt) -> _Learned | None:
        """On a thread. None if the player has left."""
        standings = []
        for standing in attempt.standings(_STAGES):
            standings.append(standing)
            if self._has_left:
                return None
        ranked = standings[-1].ranked()
        return _Learned(attempt, standings, attempt.agent(ranked[len(ranked) // 2]).train().snapshot())

    def _show_learning(self, learned: _Learned | None, due: float) -> None:
        """Learning is too quick to see, so its stages are played back until the result is `due`."""
        if learned is None:
            return
        standings = learned.standings
        self._attempt, self._standings, self._stage, self._typical = learned.attempt, standings, 0, None
        self.add_class("-attempted")
        self.redraw()

        def show_next_stage() -> None:
            self._stage = min(self._stage + 1, len(standings) - 1)
            if self._is_running and standings[self._stage].is_final:
                timer.stop()
                self._is_running, self._typical = False, learned.typical
                self._tries.append(Try(self.choice_in_brief(), standings[-1].successes))
                self.finish_attempt(standings[-1].stars)
            self.redraw()

        stage_seconds = max((due - monotonic()) / len(standings), _LEAST_STAGE_SECONDS)
        timer = self.set_interval(stage_seconds, show_next_stage)

    def action_watch(self, rank: int) -> None:
        from mcterm.tui.screens.watch import WatchScreen

        assert self._attempt
        agent = self._attempt.agent(self._standings[-1].ranked()[rank])
        self.navigator.open(WatchScreen(agent, agent.settings.episodes, is_a_visit=True))


def _goal_marks(challenge: Challenge) -> dict[int, Mark]:
    """By cell: where the agents must end, and where they must not go."""
    goal = challenge.goal
    marks: dict[int, Mark] = {}
    for symbols, mark in ((goal.reach, Mark("⚑", "good", True)), (goal.avoid, Mark("✖", "bad", True))):
        marks |= dict.fromkeys(np.flatnonzero(cells_marked(challenge.level, symbols)).tolist(), mark)
    return marks
