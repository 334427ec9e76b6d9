"""Training three opponents, and choosing one."""

from contextlib import suppress
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Label, OptionList, ProgressBar

from mcterm.analysis.solution import Solution
from mcterm.analysis.solver_process import Cancelled, SolverProcess
from mcterm.game.match import is_ready_to_play
from mcterm.game.opponents import DIFFICULTIES, Opponent, best_play, train_opponents
from mcterm.learning.agent import Agent
from mcterm.learning.snapshot import Snapshot
from mcterm.render.drawings import drawing_of
from mcterm.render.match_report import opponent_summary
from mcterm.render.palette import clipped
from mcterm.render.picture import Picture
from mcterm.support.errors import NoExactAnswer
from mcterm.support.text import number
from mcterm.tui.keys import EVERYWHERE, KeysByTask, bindings_of, key
from mcterm.tui.screens.base import BaseScreen
from mcterm.tui.screens.drill import DRILL_SUMMARY, DrillScreen
from mcterm.tui.screens.menu import Choice, two_columns
from mcterm.tui.screens.versus import VersusScreen
from mcterm.tui.widgets.preview import Preview
from mcterm.tui.worlds.base import Scene


def match_screen(
    agent: Agent, is_save: bool, difficulty: str | None = None, rounds: int | None = None
) -> BaseScreen:
    """A save is played as it stands. A level first has its opponents trained."""
    if is_save:
        return match_against(agent.snapshot(), rounds)
    return OpponentScreen(agent, difficulty, rounds)


def match_screen_for_run(snapshot: Snapshot, optimal: Solution | None) -> BaseScreen:
    """A match against a run that is being watched, or a choice of opponents if it would only wander."""
    if is_ready_to_play(snapshot):
        return match_against(snapshot, optimal=optimal)
    return OpponentScreen(_new_agent(snapshot), unready_run=snapshot)


def match_against(
    snapshot: Snapshot, rounds: int | None = None, optimal: Solution | None = None, name: str = ""
) -> BaseScreen:
    """`name` is that of a table made elsewhere."""

    def choose_opponent() -> BaseScreen:
        return OpponentScreen(_new_agent(snapshot), rounds=rounds)

    return VersusScreen(Opponent(snapshot, table=name), rounds, optimal, choose_opponent=choose_opponent)


def _new_agent(snapshot: Snapshot) -> Agent:
    """For the same game, with the level's own settings: the run's may be ones that never learn it."""
    return Agent(snapshot.level, gamma=snapshot.settings.gamma)


class OpponentScreen(BaseScreen):
    ABOUT = (
        "Hard is the best greedy policy of a fresh run. Easy and medium are earlier stages of that run, or "
        "else choose a share of their moves at random. What each earns is its exact expected return."
    )
    KEYS: ClassVar[KeysByTask] = {
        "Choose": [
            key("up,left", "choose(-1)", "↑↓", "Choose an opponent", "choose"),
            key("down,right", "choose(1)", ""),
            key("enter,space", "start", "enter", "Play this opponent", "play"),
            key("d", "drill", "d", "Practise the hard decisions", "drill"),
            key("escape", "app.back", "esc", "Leave", "leave"),
        ],
        **EVERYWHERE,
    }
    BINDINGS: ClassVar = bindings_of(KEYS)

    def __init__(
        self,
        agent: Agent,
        difficulty: str | None = None,
        rounds: int | None = None,
        unready_run: Snapshot | None = None,
    ) -> None:
        super().__init__()
        self.preview, self.menu = Preview(), OptionList(id="opponents")
        self.menu.border_title, self.menu.display, self.menu.can_focus = "your opponent", False, False
        self.progress = ProgressBar(max(agent.settings.episodes, 1), show_eta=False)
        self._choices: list[Choice] = []
        self._level, self._rounds, self._unready_run = agent.level, rounds, unready_run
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

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "drill" or drawing_of(self._level).has_drill

    def _train(self) -> list[Opponent]:
        def report(agent: Agent) -> None:
            self._episodes_done = agent.episodes
            if self._left:
                raise Cancelled

        try:
            ladder = train_opponents(self._agent, self._solver, report)
            with suppress(NoExactAnswer):
                self._optimal = best_play(ladder[-1].snapshot, self._solver)
        except Cancelled:
            return []
        return ladder

    def _offer(self, ladder: list[Opponent]) -> None:
        self._timer.stop()
        if not ladder:
            return
        self._choices = [
            (opponent.name, opponent_summary(opponent), partial(self._play, opponent, ladder))
            for opponent in ladder
        ]
        if self._unready_run:
            run = Opponent(self._unready_run)
            play = partial(self._play, run, ladder)
            self._choices.append(("your run", f"{opponent_summary(run)}, and does not know its way", play))
        if self.check_action("drill", ()):
            self._choices.append(("drill", DRILL_SUMMARY, self.action_drill))
        self.menu.set_options(two_columns([choice[:2] for choice in self._choices]))
        self.menu.styles.height = len(self._choices) + 2
        self.menu.display, self.query_one("#training").display = True, False
        if self._decided and self.app.screen is self:
            self.action_start()

    def draw(self) -> None:
        level, palette = self._level, self.palette
        self.title_bar.show(level.name, "choose an opponent")
        self.preview.show(Scene(Picture(level)))
        self.progress.update(progress=self._episodes_done)
        if self._choices:
            self.menu.highlighted = self._choice
        width = self.caption.room.width
        remarks = [[palette(clipped(remark, width), "faint")] for remark in self._remarks()]
        self.caption.put(self.message() or remarks)

    def _remarks(self) -> list[str]:
        remarks = []
        if self._unready_run:
            remarks.append("Your run cannot find its way yet, so here are opponents that can.")
        if self._optimal:
            best = f"The best possible average is {number(self._optimal.value, 3)}"
            if self._level.has_fog:
                best += " if you can see"
            if self._optimal.epsilon:
                best += f", when {self._optimal.epsilon:.0%} of moves go a random way"
            remarks.append(f"{best}.")
        return [*remarks, self._level.spec.about]

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._choice = event.option_index
        self.action_start()

    def action_choose(self, way: int) -> None:
        self._choice = min(max(self._choice + way, 0), len(self._choices or DIFFICULTIES) - 1)
        self.redraw()

    def action_start(self) -> None:
        if self._choices:
            _, _, start = self._choices[self._choice]
            start()

    def action_drill(self) -> None:
        self.navigator.go(DrillScreen(self._level, self._rounds))

    def _play(self, opponent: Opponent, ladder: list[Opponent]) -> None:
        self.navigator.go(VersusScreen(opponent, self._rounds, self._optimal, ladder))
