"""What any screen of one learner has: its world, and the panels that look into it."""

from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from textual.app import ComposeResult
from textual.geometry import Size
from textual.widget import Widget

from mcterm.live.session import Session
from mcterm.render.palette import Line
from mcterm.render.picture import Picture
from mcterm.tui.inspection import Inspection
from mcterm.tui.keys import ZOOM_KEYS, arrow_keys, key
from mcterm.tui.screens.live import LiveScreen
from mcterm.tui.screens.live_keys import VIEW_KEYS
from mcterm.tui.stage import Room, Stage
from mcterm.tui.widgets.algorithm_panel import AlgorithmPanel
from mcterm.tui.widgets.inspector import Inspector
from mcterm.tui.worlds import world_view
from mcterm.tui.worlds.base import WorldView

if TYPE_CHECKING:
    from mcterm.tui.widgets.episode_table import EpisodeTable

LOOKING_KEYS = [
    *arrow_keys("select", "Select a cell (or click it)", "cell"),
    key("h", "returns", "h", "An action's returns, in turn", "returns"),
    key("escape", "deselect", "esc", "Follow the agent again", "follow"),
    key("tab", "next_speed", "tab", "Next speed in this cell"),
    key("b", "details", "b", "Algorithm and episode table", "algorithm"),
    key("pageup", "page(False)", "pgup", "Scroll the table up"),
    key("pagedown", "page(True)", "pgdn", "Scroll the table down"),
    *VIEW_KEYS,
    *ZOOM_KEYS,
]


class Request(Enum):
    """What the user has asked to see, where there is not room for everything."""

    NOTHING = auto()
    RETURNS = auto()
    DETAILS = auto()  # the algorithm and the episode table


class ObservingScreen(LiveScreen):
    def __init__(self, session: Session, side_panel: Widget, side_room: Room) -> None:
        """The side panel stands next to the inspector, and is as important."""
        self.world = world_view(session.latest[0].level)
        super().__init__(session, [self.world])
        self.inspection, self.algorithm = Inspection(session, self.world), AlgorithmPanel()
        self.inspector, self.returns = self.inspection.inspector, self.inspection.returns
        self.table: EpisodeTable | None = None  # made when it is first asked for
        self.stage = Stage(
            self.world, (self.inspector, side_panel), self.returns, *self.curves, self.algorithm
        )
        self.side_panel, self.side_room = side_panel, side_room
        self._request, self._has_explained_returns = Request.NOTHING, False

    def compose_content(self) -> ComposeResult:
        yield self.view_bar
        yield self.stage

    @property
    def has_news(self) -> bool:
        return self.returns.has_news

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        board = self.level.board
        applies = {
            "next_speed": board is not None and board.has_speeds,
            "deselect": self.world.selected is not None or self._request != Request.NOTHING,
        }
        return applies.get(action, super().check_action(action, parameters))

    def lay_out(self, content: Size) -> None:
        settings, (curve, second_curve) = self.session.snapshots[0].settings, self.curves
        rooms: dict[Widget, Room] = {
            self.inspector: Inspector.room_for(self.level),
            self.algorithm: AlgorithmPanel.room_for(settings),
        }
        beside_the_inspector = content.width - rooms[self.inspector].width
        rooms[self.side_panel] = self.side_room._replace(
            width=min(self.side_room.width, beside_the_inspector)
        )
        rooms |= {panel: panel.ROOM for panel in (self.returns, curve, second_curve)}
        order: list[Widget] = [
            self.inspector,
            self.side_panel,
            curve,
            self.returns,
            self.algorithm,
            second_curve,
        ]
        if self._request == Request.DETAILS or self.stepping:
            table = self._episode_table()
            rooms[table] = table.ROOM
            order = [self.algorithm, table, self.inspector, self.side_panel, self.returns, curve]
        elif self._request == Request.RETURNS:
            order = [self.inspector, self.returns, self.side_panel, curve, self.algorithm, second_curve]
        wanted = {panel: rooms[panel] for panel in order}
        size = Size(content.width, content.height - 1)
        self.stage.lay_out(size, lambda width, height: self.world.fit(self.level, width, height), wanted)

    def _episode_table(self) -> "EpisodeTable":
        if self.table is None:
            from mcterm.tui.widgets.episode_table import EpisodeTable  # DataTable is slow to import

            self.table = EpisodeTable()
            self.stage.add_panel(self.table)
        return self.table

    def draw(self) -> None:
        evaluation, replay = self.session.evaluation(0), self.session.replay(0)
        settings = evaluation.snapshot.settings
        self.world.show(self.scene(0, Picture.of(evaluation, self.view)))
        self.draw_shared([evaluation])
        self.inspection.show(evaluation)
        if self.algorithm.room:
            self.algorithm.show(settings, replay)
        if self.table and self.table.is_mounted and self.table.display:
            self.table.show(replay, self.session.paused)
        self.caption.put(self.caption_lines())

    def caption_lines(self) -> list[Line]:
        raise NotImplementedError

    def _select(self, place: int | None) -> None:
        self.world.select(place)
        self.inspection.chosen_action, self.stepping = None, False
        if place is None:
            self._request = Request.NOTHING
        else:
            self._ask_for_returns()
        self.redraw()

    def _ask_for_returns(self) -> None:
        self._request, self.stepping = Request.RETURNS, False
        if not self._has_explained_returns:
            self._has_explained_returns = True
            self.say(
                "The bars: this action, tried afresh many times. Its Q ▲ estimates their mean.", seconds=8
            )

    def on_world_view_pressed(self, event: WorldView.Pressed) -> None:
        self._select(event.place)

    def on_inspector_chosen(self, event: Inspector.Chosen) -> None:
        self.inspection.chosen_action = event.action
        self.world.hold_place()
        self._ask_for_returns()
        self.redraw()

    def on_data_table_row_selected(self, event: Any) -> None:
        self.session.pause()
        if (replay := self.session.replay(0)) and (t := int(event.row_key.value)) < len(replay.trace.moves):
            replay.seek(replay.beat_of(t))
        self.redraw()

    def action_select(self, way: str) -> None:
        self.world.follow()
        self.world.move_selection(self.level, way)
        self._select(self.world.selected)

    def action_deselect(self) -> None:
        self.world.follow()
        self._select(None)

    def action_returns(self) -> None:
        """The best action's first, and then each other's."""
        was_showing = self._request == Request.RETURNS
        self.world.hold_place()
        self._ask_for_returns()
        if was_showing:
            self.inspection.choose_next_action()
        self.redraw()

    def action_next_speed(self) -> None:
        self.world.next_speed()
        self.redraw()

    def action_details(self) -> None:
        is_showing = self._request == Request.DETAILS or self.stepping
        self._request, self.stepping = Request.NOTHING if is_showing else Request.DETAILS, False
        self.redraw()

    def action_curve(self) -> None:
        if not self.curves[0].room:  # the first press only brings it back
            self.curve -= 1
            self._request = Request.NOTHING
        super().action_curve()

    def action_page(self, down: bool) -> None:
        self._request = Request.DETAILS
        self.redraw()
        if self.table and self.table.is_mounted:
            page = self.table.size.height - 1
            self.table.scroll_relative(y=page if down else -page, animate=False)
