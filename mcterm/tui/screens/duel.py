"""Two agents with different settings, learning the same level in step."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.geometry import Size
from textual.widget import Widget

from mcterm.analysis.evaluation import Evaluation
from mcterm.game.duels import presets, verdict
from mcterm.learning.agent import Agent
from mcterm.learning.resolution import Choices, differences
from mcterm.learning.rivals import duel_with, notes_of
from mcterm.learning.settings import assignments
from mcterm.live.session import Session
from mcterm.live.setting_input import typed_settings
from mcterm.render.commentary import complaint_lines
from mcterm.render.palette import Line, clipped
from mcterm.render.picture import Picture, on_one_scale
from mcterm.support.text import printable, wrapped
from mcterm.tui.keys import EVERYWHERE, ZOOM_KEYS, KeysByTask, bindings_of, key
from mcterm.tui.screens.base import BaseScreen
from mcterm.tui.screens.live_keys import PACE_KEYS, SAVE_KEYS, SETTING_KEYS, VIEW_KEYS
from mcterm.tui.screens.menu import Menu
from mcterm.tui.screens.tuning import TuningScreen
from mcterm.tui.stage import Fit, Room, Stage, choose_shape
from mcterm.tui.widgets.controls import Controls
from mcterm.tui.widgets.curve_panel import SIDE_COLOURS
from mcterm.tui.widgets.panel import Panel
from mcterm.tui.worlds import world_view
from mcterm.tui.worlds.base import WorldView

_NAMES = "AB"
_TAG_WIDTH = 5


def offer_duels(screen: BaseScreen, agent: Agent) -> None:
    """A menu of rivals for the agent's settings, which opens the duel that is chosen."""

    def start(changes: Choices) -> object:
        pair = duel_with(agent, changes)
        return lambda: screen.navigator.open(DuelScreen(pair))

    def ask() -> None:
        screen.ask(
            "How does B differ? Such as epsilon=0.3 alpha=1/n", "", lambda text: start(typed_settings(text))
        )

    choices = [
        (assignments(preset.changes), preset.question, lambda changes=preset.changes: start(changes))
        for preset in presets(agent.snapshot())
    ]
    introduction = f"Two agents start afresh, with the same luck. A is {agent.settings.title}, as now. And B?"
    screen.app.push_screen(Menu("Duel", introduction, [*choices, ("type your own…", "", lambda: ask)]))


class DuelScreen(TuningScreen):
    ABOUT = (
        "Two agents learn from the same number of episodes, and their boards share one colour scale. At the "
        "end of the budget comes a verdict. Settings and saving apply to the one marked ▸."
    )
    KEYS: ClassVar[KeysByTask] = {
        "Run them": PACE_KEYS,
        "Look closer": [*VIEW_KEYS, *ZOOM_KEYS],
        "Change one of them": [
            key("tab", "other_side", "tab", "Choose the other agent", "A/B"),
            *SETTING_KEYS,
        ],
        "Do something else": [*SAVE_KEYS, key("escape,o", "app.back", "esc", "Leave", "leave")],
        **EVERYWHERE,
    }
    BINDINGS: ClassVar = bindings_of(KEYS)

    def __init__(
        self, agents: list[Agent], episodes: int | None = None, until_stable: int | None = None
    ) -> None:
        """With `until_stable`, it is the first agent's best actions that must hold."""
        self._budget = agents[0].settings.episodes if episodes is None else episodes
        session = Session(agents, self._budget, until_stable)
        super().__init__(session, [world_view(agent.level) for agent in agents])
        self.heads = [Panel(id=f"head{side}", classes="head") for side in range(2)]
        self.sides = Container(*map(Vertical, self.heads, self.worlds), id="sides")
        self.controls = Controls()
        self.stage = Stage(self.sides, [self.controls], *self.curves)
        self._opening_notes = notes_of(agents)

    @property
    def detail(self) -> str:
        return "a duel"

    def compose_content(self) -> ComposeResult:
        yield self.view_bar
        yield self.stage

    def on_mount(self) -> None:
        for note in self._opening_notes:
            self.say(note, "text", 6, queued=True)

    def foremost_keys(self) -> Sequence[str]:
        return "pause", "go on", "turbo", "watch", "view", "A/B", "leave", "step"

    def tell_why_it_stopped(self, news: str) -> None:
        """The verdict does."""
        self.clear_messages()
        self.redraw()

    def lay_out(self, content: Size) -> None:
        size = Size(content.width, content.height - 1)
        _, room = choose_shape(size, lambda width, height: max(self._fits(width, height), key=_merit))
        abreast, stacked = self._fits(*room)
        is_abreast = _merit(abreast) >= _merit(stacked)
        self.sides.set_class(is_abreast, "-abreast")
        for head in self.heads:
            head.styles.height = self._head_lines(room.width // 2 if is_abreast else room.width)
        wanted: dict[Widget, Room] = {panel: panel.ROOM for panel in (*self.curves, self.controls)}
        self.stage.lay_out(size, lambda width, height: max(self._fits(width, height), key=_merit), wanted)

    def _fits(self, width: int, height: int) -> tuple[Fit, Fit]:
        """Side by side, and one above the other."""
        world, level = self.worlds[0], self.level
        heads = self._head_lines(width // 2)
        one = world.fit(level, max(width // 2 - 1, 1), max(height - heads, 1))
        abreast = Fit(2 * one.width + 2, one.height + heads, one.detail)
        heads = self._head_lines(width)
        one = world.fit(level, width, max(height // 2 - heads, 1))
        return abreast, Fit(max(one.width, min(width, 48)), 2 * (one.height + heads), one.detail)

    def _differences(self, width: int) -> list[list[str]]:
        """For each agent, every setting in which it differs from the other."""
        tables = differences([snapshot.settings for snapshot in self.session.snapshots])
        return [
            wrapped(printable(assignments(own)) or "the same settings", width - 2 - _TAG_WIDTH)
            for own in tables
        ]

    def _head_lines(self, width: int) -> int:
        return min(max(map(len, self._differences(width))), 4)

    def draw(self) -> None:
        evaluations = [self.session.evaluation(side) for side in range(2)]
        pictures = on_one_scale([Picture.of(evaluation, self.view) for evaluation in evaluations])
        for side, (world, head, picture) in enumerate(zip(self.worlds, self.heads, pictures, strict=True)):
            world.show(self.scene(side, picture))
            head.put(self._head(side, head.room.width + 2))
        self.controls.border_title = f"settings of {_NAMES[self.side]}"
        self.draw_shared(evaluations)
        self.caption.put(self.message() or self._caption(evaluations))

    def _head(self, side: int, width: int) -> list[Line]:
        palette, colour = self.palette, SIDE_COLOURS[side]
        tag = palette.chip(f"{'▸' if side == self.side else ' '}{_NAMES[side]} ", palette.colour(colour))
        first, *rest = self._differences(width)[side]
        return [
            [tag, palette(f" {first}", colour, True)],
            *([palette(f"    {line}", colour, True)] for line in rest),
        ]

    def _caption(self, evaluations: list[Evaluation]) -> list[Line]:
        palette, width = self.palette, self.caption.room.width
        if self.session.is_finished and self.session.paused:
            first, *rest = verdict(evaluations)
            lines = [
                [
                    palette.chip(" verdict ", palette.text),
                    palette(" " + clipped(first, width - 10), bold=True),
                ]
            ]
            lines += [[palette(" " * 10 + clipped(sentence, width - 10), bold=True)] for sentence in rest]
            return [
                *lines,
                [
                    palette(
                        " " * 10 + "That is one seed. R tries another; mcterm compare tries many.", "faint"
                    )
                ],
            ]
        lines = []
        for side, name in enumerate(_NAMES):
            finding = self.session.finding(side)
            if finding and finding.is_complaint:
                lines += complaint_lines(f"{name}: {finding.message}", "", palette, width, room=1)
        remarks = (
            f"A verdict comes after {self._budget:,} episodes. Press t to get there now.",
            self.meaning,
        )
        if self.session.is_finished:
            remarks = "", self.meaning
        return [*lines, *([palette(clipped(remark, width), "faint")] for remark in remarks)]

    def on_world_view_pressed(self, event: WorldView.Pressed) -> None:
        self.side = self.worlds.index(event.world)
        self.redraw()

    def action_other_side(self) -> None:
        self.side = 1 - self.side
        self.redraw()


def _merit(fit: Fit) -> tuple[tuple[float, ...], int]:
    return fit.detail, fit.width * fit.height
