"""A blind challenge: a notebook of what each key did, and at the end the world as it really was."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from mcterm.game.campaign.blind import KEYS, BlindGame, Experience, Verdict
from mcterm.game.campaign.challenge import Challenge
from mcterm.render.notebook import draw_notebook
from mcterm.render.picture import Picture
from mcterm.render.views import VIEWS
from mcterm.support.text import number, plural, signed
from mcterm.tui.campaign.base import LEAVING_KEYS, ChallengeScreen
from mcterm.tui.keys import KeysByTask, arrow_keys, bindings_of, key
from mcterm.tui.widgets.panel import Panel
from mcterm.tui.worlds.base import Scene
from mcterm.tui.worlds.board import BoardView
from mcterm.worlds.board import ARROWS

_RULE = "Your policy is the last key that you pressed in each room, shown in [brackets]."


class BlindScreen(ChallengeScreen):
    ABOUT = (
        "The arrow keys have been shuffled, and so have the rooms. The notebook shows what each key last "
        f"did in each room. {_RULE} At the end it is scored exactly, beside that of a Monte Carlo learner "
        "with as many episodes. To pass, do as well as the learner, and get halfway from aimless to perfect."
    )
    DEFAULT_CSS = """
    BlindScreen #dark {
        align: center middle;
    }
    BlindScreen #notebook {
        width: 1fr;
        max-width: 84;
        max-height: 26;
    }
    BlindScreen #episodes {
        width: 24;
        max-height: 26;
    }
    BlindScreen #revealed, BlindScreen.-revealed #dark {
        display: none;
    }
    BlindScreen.-revealed #revealed {
        display: block;
    }
    BlindScreen #revealed Vertical {
        width: 1fr;
    }
    BlindScreen #revealed WorldView {
        height: 1fr;
    }
    """
    KEYS: ClassVar[KeysByTask] = {
        "Explore": [
            *arrow_keys("press", "Press a key, whatever it does", "try a key"),
            key("enter", "next_challenge", "enter", "The next challenge", "next challenge"),
            key("n", "new_world", "n", "Start again in a new world", "new world"),
        ],
        **LEAVING_KEYS,
    }
    BINDINGS: ClassVar = bindings_of(KEYS)

    def __init__(self, challenge: Challenge, settings: Mapping[str, Any]) -> None:
        super().__init__(challenge, settings)
        self.game = BlindGame(challenge, Random())
        self.verdict: Verdict | None = None
        self.notebook, self.totals = (
            Panel(id="notebook", classes="framed"),
            Panel(id="episodes", classes="framed"),
        )
        self.boards = BoardView(), BoardView()
        self.frames = [Vertical(board, classes="framed") for board in self.boards]
        self._latest = ""

    @property
    def pictured_level(self) -> None:
        """There is no picture to explain."""

    def compose_content(self) -> ComposeResult:
        yield self.brief
        yield Horizontal(self.notebook, self.totals, id="dark")
        yield Horizontal(*self.frames, id="revealed")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"press": not self.game.is_over, "next_challenge": bool(self.stars)}.get(action, True)

    def foremost_keys(self) -> Sequence[str]:
        return "try a key", "next challenge", "new world"

    def draw(self) -> None:
        game = self.game
        self.set_class(self.verdict is not None, "-revealed")
        self.show_title(
            f"episode {len(game.episodes)} of {game.budget}", "scoring…" if game.is_over else "your move"
        )
        if self.verdict:
            self._draw_verdict(self.verdict)
            return
        self.show_brief((self.challenge.brief, False), (f"{self._latest}You are in room {game.room}.", True))
        self.notebook.entitle("your notebook: what each key did", f"{plural(game.steps_left, 'step')} left")
        if self.notebook.room:
            self.notebook.put(draw_notebook(game, *self.notebook.room, self.palette))
        self.totals.entitle("reward so far")
        totals = [sum(each.reward for each in episode) for episode in game.episodes]
        self.totals.put(
            [[self.palette(f"episode {n:<3}{signed(total):>6}")] for n, total in enumerate(totals, 1)]
        )
        is_last = len(game.episodes) == game.budget
        self.show_caption(
            f"{_RULE} "
            + ("This is the last episode: take your best way." if is_last else "Find the most reward.")
        )

    def _draw_verdict(self, verdict: Verdict) -> None:
        level = self.game.level
        keys = ", ".join(
            f"{ARROWS[name]} went {level.actions[action]}"
            for name, action in zip(KEYS, self.game.actions, strict=True)
        )
        yours, theirs = number(verdict.yours.value, 3), number(verdict.learners.value, 3)
        best = number(verdict.best, 3)
        summary = f"In an episode your policy earns {yours}, and the learner's {theirs}. The best is {best}."
        self.show_brief((f"The keys: {keys}.", False), (summary, True))
        policies = {"your policy, and what it earns": verdict.yours, "the learner's": verdict.learners}
        for frame, board, (title, solution) in zip(self.frames, self.boards, policies.items(), strict=True):
            frame.border_title = title
            board.show(Scene(Picture(level, exact=solution, view=VIEWS["optimal"])))
        self.show_caption("To pass, match the learner with a way to the goal. Press n for a new world.")

    def action_press(self, name: str) -> None:
        episodes = len(self.game.episodes)
        experience = self.game.press(KEYS.index(name))
        self._latest = _told(experience, has_ended=len(self.game.episodes) > episodes)
        if self.game.is_over:
            game = self.game
            self.later(game.verdict, lambda verdict: self._reveal(game, verdict))
        self.redraw()

    def _reveal(self, game: BlindGame, verdict: Verdict) -> None:
        if game is self.game:
            self.verdict = verdict
            self.finish_attempt(verdict.stars)

    def action_new_world(self) -> None:
        self.game = BlindGame(self.challenge, Random())
        self.verdict, self.stars, self._latest = None, None, ""
        self.redraw()


def _told(experience: Experience, has_ended: bool) -> str:
    paid = f"{ARROWS[KEYS[experience.key]]} paid {signed(experience.reward)}"
    if experience.leads_to is None:
        return f"{paid}, and ended the episode. "
    return f"{paid}, and you ran out of steps. " if has_ended else f"{paid}. "
