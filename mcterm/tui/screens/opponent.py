"""Training an opponent, and choosing how far along it is."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Label, OptionList, ProgressBar

from mcterm.analysis.evaluation import Evaluator
from mcterm.analysis.solution import Solution
from mcterm.analysis.solver_process import Cancelled, SolverProcess
from mcterm.game.opponents import DIFFICULTIES, Opponent, train_opponents
from mcterm.learning.agent import Agent
from mcterm.render.palette import clipped
from mcterm.render.picture import Picture
from mcterm.support.text import number, plural
from mcterm.tui.keys import EVERYWHERE, KeysByTask, bindings_of, key
from mcterm.tui.screens.base import BaseScreen
from mcterm.tui.screens.menu import two_columns
from mcterm.tui.screens.versus import VersusScreen
from mcterm.tui.widgets.preview import Preview
from mcterm.tui.worlds.base import Scene


def match_screen(
    agent: Agent, is_save: bool, difficulty: str | None = None, rounds: int | None = None
) -> BaseScreen:
    if is_save:
        return VersusScreen(agent.snapshot(), rounds=rounds)
    return OpponentScreen(agent, difficulty, rounds)


class OpponentScreen(BaseScreen):
    ABOUT = (
        "Each opponent is one run's greedy policy at some stage. It expects the exact return that is shown."
    )
    KEYS: ClassVar[KeysByTask] = {
        "Choose": [
            key("up,left", "choose(-1)", "↑↓", "Choose an opponent", "choose"),
            key("down,right", "choose(1)", ""),
            key("enter,space", "start", "enter", "Play this opponent", "play"),
            key("escape", "app.back", "esc", "Leave", "leave"),
        ],
        **EVERYWHERE,
    }
    BINDINGS: ClassVar = bindings_of(KEYS)

    def __init__(self, agent: Agent, difficulty: str | None, rounds: int | None) -> None:
        super().__init__()
        self.preview, self.menu = Preview(), OptionList(id="opponents")
        self.menu.border_title, self.menu.display, self.menu.can_focus = "your opponent", False, False
        self.progress = ProgressBar(max(agent.settings.episodes, 1), show_eta=False)
        self.opponents: dict[str, Opponent] = {}
        self._level, self._rounds = agent.level, rounds
        self._agent = agent  # for the training thread alone
        self._episodes_done = 0
        self._choice, self._decided = DIFFICULTIES.index(difficulty or "medium"), difficulty is not None
        self._solver, self._left = SolverProcess(agent.level.model), False
        self._optimal: Solution | None = None

    def compose_content(self) -> ComposeResult:
        yield self.preview
        yield Vertical(Label("Training your opponents…"), self.progress, id="training")
        yield self.menu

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
        if not opponents:
            return
        self.menu.set_options(two_columns([(name, _described(each)) for name, each in opponents.items()]))
        self.menu.display, self.query_one("#training").display = True, False
        if self._decided and self.app.screen is self:
            self.action_start()

    def draw(self) -> None:
        level, palette = self._level, self.palette
        self.title_bar.show(level.name, "choose an opponent")
        self.preview.show(Scene(Picture(level)))
        self.progress.update(progress=self._episodes_done)
        if self.opponents:
            self.menu.highlighted = self._choice
        remarks = [level.spec.about]
        if self._optimal:
            seeing = ", for a player who can see" if level.has_fog else ""
            remarks.insert(0, f"The best possible is {number(self._optimal.value)}{seeing}.")
        width = self.caption.room.width
        self.caption.put(self.message() or [[palette(clipped(remark, width), "faint")] for remark in remarks])

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._choice = event.option_index
        self.action_start()

    def action_choose(self, way: int) -> None:
        self._choice = min(max(self._choice + way, 0), len(DIFFICULTIES) - 1)
        self.redraw()

    def action_start(self) -> None:
        if self.opponents:
            name = DIFFICULTIES[self._choice]
            self.navigator.go(VersusScreen(self.opponents[name].snapshot, name, self._rounds, self._optimal))


def _described(opponent: Opponent) -> str:
    stuck = ", and can get stuck" if opponent.loops else ""
    episodes = plural(opponent.snapshot.episodes, "episode")
    return f"has learned from {episodes}, and earns {number(opponent.value)}{stuck}"
