"""The steps of the episode so far, with each return once the backward pass has reached it."""

from rich.text import Text
from textual.coordinate import Coordinate
from textual.widgets import DataTable

from mcterm.learning.trace import Trace
from mcterm.live.replay import Replay
from mcterm.render.palette import Palette
from mcterm.support.text import short
from mcterm.tui.stage import Room
from mcterm.tui.theme import palette_of
from mcterm.tui.widgets.panel import Panel

_ROWS_TO_SCROLL_THROUGH = 500
_WIDTH_FOR_WORDS = 33
_Row = tuple[tuple[str, str], ...]  # each cell's text, and the name of its colour


class EpisodeTable(DataTable[Text]):
    """A row's key is its move. It holds one page of them: a short one while the run goes on, for speed."""

    ROOM = Room(38, 7)
    can_focus = False

    def __init__(self) -> None:
        super().__init__(id="table", classes="framed", cursor_type="row", cell_padding=0)
        self.border_title = "this episode"
        self.tooltip = Text(
            "Each step's reward, and its return once that is known. Click a step to go to it."
        )
        self._layout_for: tuple[object, ...] = ()
        self._rows_shown: list[_Row] = []
        self._first = 0
        self._at: tuple[object, ...] = ()

    def on_resize(self) -> None:
        self.post_message(Panel.Changed())

    def show(self, replay: Replay | None, paused: bool) -> None:
        palette, width = palette_of(self.app), self.size.width
        if self._at == (at := (replay, replay and replay.beat, paused, palette, self.size)):
            return
        self._at = at
        self.border_subtitle = "" if replay else "n steps through the next"
        if replay is None:
            self._start_over(None, width, 0)
            return
        room = _ROWS_TO_SCROLL_THROUGH if paused else max(self.size.height - 1, 1)
        first = replay.focus // room * room
        rows = [_row(replay, t) for t in range(first, min(first + room, replay.moved))]
        if self._layout_for != (replay.trace, width, palette, first) or len(rows) < len(self._rows_shown):
            self._start_over(replay.trace, width, first)
        self._bring_up_to(rows, palette)
        self.move_cursor(row=replay.focus - first, animate=False)

    def _start_over(self, trace: Trace | None, width: int, first: int) -> None:
        self.clear(columns=True)
        self._layout_for, self._rows_shown, self._first = (
            (trace, width, palette_of(self.app), first),
            [],
            first,
        )
        if trace is None:
            return
        algorithm, spare = trace.settings.algorithm, width - 1 - _WIDTH_FOR_WORDS
        widths = {"step": 4, "at": 7, "do": 2, "R": 4, algorithm.target_name: 6}
        if not trace.level.actions_are_arrows:
            widths = {"t": 2, "at": 7, "move": 7, "R": 3, algorithm.target_name: 4}
        if spare >= 0:
            last = "target" if algorithm.bootstraps else "return"
            widths = {"step": 4, "at": 8 + spare // 2, "move": 7 + spare // 2, "reward": 7, last: 7}
        for head, column_width in widths.items():
            self.add_column(Text(head, justify="right"), width=column_width)

    def _bring_up_to(self, rows: list[_Row], palette: Palette) -> None:
        def cell(text: str, colour: str) -> Text:
            style = palette(text, colour).style
            assert style
            return Text(text, style=style.color.name if style.color else "", justify="right")

        for index, row in enumerate(rows):
            if index >= len(self._rows_shown):
                self.add_row(*(cell(*part) for part in row), key=str(self._first + index))
            elif row != self._rows_shown[index]:
                for column, part in enumerate(row):
                    self.update_cell_at(Coordinate(index, column), cell(*part))
        self._rows_shown = rows


def _row(replay: Replay, t: int) -> _Row:
    trace, update = replay.trace, replay.update_of(t)
    level, move = trace.level, trace.moves[t]
    undecided = t == len(trace.moves) - 1 and replay.beat < replay.outcome_beat
    action = level.short_action_label(move.action)
    return (
        (str(t + 1), "faint"),
        (level.short_state_name(trace.observation(t)), "text"),
        (action, "explore" if move.explored else "text"),
        ("" if undecided else short(move.reward, 4), "text"),
        (short(update.sample, 5) if update else "", "reward" if update and update.change else "faint"),
    )
