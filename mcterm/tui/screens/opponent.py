"""Training an opponent, and choosing how far along it is."""

from typing import ClassVar

from rich.segment import Segment
from textual.binding import BindingType

from mcterm.analysis.evaluation import Evaluator
from mcterm.analysis.solution import Solution
from mcterm.analysis.solver_process import Cancelled, SolverProcess
from mcterm.game.opponents import DIFFICULTIES, Opponent, train_opponents
from mcterm.learning.agent import Agent
from mcterm.render.palette import GOLD, Line, chip
from mcterm.support.text import number
from mcterm.tui import layout
from mcterm.tui.screens.base import HELP_AND_QUIT, BaseScreen, key
from mcterm.tui.screens.versus import VersusScreen
from mcterm.tui.widgets.panel import Panel
from mcterm.tui.widgets.preview import Preview
from mcterm.tui.worlds import world_view_type


def match_screen(
    agent: Agent, is_save: bool, difficulty: str | None = None, rounds: int | None = None
) -> BaseScreen:
    if is_save:
        return VersusScreen(agent.snapshot(), rounds=rounds)
    return OpponentScreen(agent, difficulty, rounds)


class OpponentScreen(BaseScreen):
    ABOUT = "Each opponent is one run's greedy policy at some stage. Its value is its exact expected return."
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter,space", "start", "enter", "Play this opponent", "play"),
        key("up,left", "choose(-1)", "↑↓", "Choose an opponent", "choose"),
        key("down,right", "choose(1)", ""),
        key("escape", "app.back", "esc", "Leave", "back"),
        *HELP_AND_QUIT,
    ]

    def __init__(self, agent: Agent, difficulty: str | None, rounds: int | None) -> None:
        self.preview, self.menu = Preview(), Panel()
        super().__init__(preview=self.preview, menu=self.menu)
        self.opponents: dict[str, Opponent] = {}
        self._level, self._budget, self._rounds = agent.level, max(agent.settings.episodes, 1), rounds
        self._agent = agent  # for the training thread alone
        self._episodes_done = 0
        self._choice, self._decided = DIFFICULTIES.index(difficulty or "medium"), difficulty is not None
        self._solver, self._left = SolverProcess(agent.level.model), False
        self._optimal: Solution | None = None

    def on_mount(self) -> None:
        self._timer = self.set_interval(0.1, self.redraw)
        self.call_after_refresh(self.later, self._train, self._offer)

    def close(self) -> None:
        self._left = True
        self._solver.close()

    def _train(self) -> dict[str, Opponent]:
        def report(agent: Agent) -> None:
            self._episodes_done = agent.episodes
            if self._left:
                raise Cancelled

        try:
            evaluator = Evaluator(self._solver)
            opponents = train_opponents(self._agent, evaluator, report)
            self._optimal = evaluator.scores(opponents["hard"].snapshot).optimal
        except Cancelled:
            return {}
        return opponents

    def _offer(self, opponents: dict[str, Opponent]) -> None:
        self.opponents = opponents
        self._timer.stop()
        if self._decided and self.app.screen is self:
            self.action_start()

    def place_panels(self, width: int, height: int) -> layout.Places:
        places, body = layout.frame(width, height, dials=False)
        high = max(min(body.height - 8, world_view_type(self._level).preview_height(self._level)), 1)
        return places | layout.down(body.shrink((1, 1, 0, 1)), ("preview", high), ("menu", 6), gap=1)

    def draw(self) -> None:
        level = self._level
        self.title_bar.show(level.name, "choose an opponent")
        self.preview.show_level(level)
        self.menu.put(self._choices() if self.opponents else self._progress())
        self.notes.put(self.message() or [[self.palette(" " + level.spec.about, "faint")]])

    def _progress(self) -> list[Line]:
        done, budget = self._episodes_done, self._budget
        width = self.menu.box.width
        filled = min(done * width // budget, width)
        bar = [self.palette("━" * filled, "accent"), self.palette("─" * (width - filled), "rule")]
        return [[self.palette(f"Training your opponent: episode {done:,} of {budget:,}")], bar]

    def _choices(self) -> list[Line]:
        lines = [self.menu.heading("opponent")]
        for index, (name, opponent) in enumerate(self.opponents.items()):
            value = number(opponent.value) + (" (it can get stuck)" if opponent.loops else "")
            text = f" {name:<7} after {opponent.snapshot.episodes:>9,} episodes   exact value {value} "
            lines.append(
                [Segment("▸" + text, chip(GOLD)) if index == self._choice else self.palette(" " + text)]
            )
        if self._optimal:
            seeing = ", for a player who can see" if self._level.has_fog else ""
            lines.append([self.palette(f"  The optimum is {number(self._optimal.value)}{seeing}.", "faint")])
        return lines

    def action_choose(self, way: int) -> None:
        self._choice = min(max(self._choice + way, 0), len(DIFFICULTIES) - 1)
        self.redraw()

    def action_start(self) -> None:
        if self.opponents:
            name = DIFFICULTIES[self._choice]
            self.navigator.go(VersusScreen(self.opponents[name].snapshot, name, self._rounds, self._optimal))
