"""The steps of the episode so far, with each return once the backward pass has reached it."""

from collections.abc import Callable

from rich.segment import Segment
from textual import events

from mcterm.learning.trace import Choice
from mcterm.live.replay import Replay
from mcterm.render.palette import GOLD, Line, chip
from mcterm.support.text import short
from mcterm.tui.widgets.panel import Panel

_WIDE = 46
_CHOICE_MARKS = {Choice.EXPLORING: "◆", Choice.ANY_START: "◆", Choice.TIE: "tie"}  # else •, as on the board


class EpisodeTable(Panel):
    def __init__(self, clicked: Callable[[int], None]) -> None:
        super().__init__()
        self._clicked = clicked
        self._shown = range(0)
        self._beat: tuple[Replay, int] | None = None

    def page(self, rows: int) -> None:
        self._shown = range(self._shown.start + rows, self._shown.stop + rows)
        self.changed()

    def show(self, replay: Replay | None) -> None:
        if replay is None:
            self._shown = range(0)
            self.put([self.heading("episode"), [self.palette("n steps through the next one", "faint")]])
            return
        room, first = self.box.height - 1, self._shown.start
        if self._beat != (replay, replay.beat):  # otherwise it stays where it was scrolled to
            self._beat, first = (replay, replay.beat), replay.focus - room // 2
        first = max(min(first, replay.moved - room), 0)
        self._shown = range(first, min(first + room, replay.moved))
        action, choice = ("action", "choice") if self._is_wide else ("A", "how")
        head = self._row(
            replay, "t", "state", action, choice, "R", replay.trace.settings.algorithm.target_name
        )
        self.put([[self.palette(head, "accent", True)], *(self._step(replay, t) for t in self._shown)])

    @property
    def _is_wide(self) -> bool:
        return self.box.width >= _WIDE

    def _step(self, replay: Replay, t: int) -> Line:
        trace, update = replay.trace, replay.update_of(t)
        level, move, observation = trace.level, trace.moves[t], trace.observation(t)
        state, choice = level.state_name(observation), str(move.choice)
        if not self._is_wide:
            state, choice = level.short_state_name(observation), _CHOICE_MARKS.get(move.choice, "•")
        undecided = t == len(trace.moves) - 1 and replay.beat < replay.outcome_beat
        reward = "" if undecided else short(move.reward, 4)
        result = short(update.sample, 5) if update else ""
        text = self._row(replay, str(t), state, level.short_action_label(move.action), choice, reward, result)
        if t == replay.focus:
            return [Segment("▸" + text[1:], chip(GOLD))]
        if move.explored:
            return [self.palette(text, "explore")]
        return [self.palette(text, "faint" if update and not update.change else "text")]

    def _row(
        self, replay: Replay, t: str, state: str, action: str, choice: str, reward: str, result: str
    ) -> str:
        if self._is_wide:
            return f"{t:>5} {state:<13}{action:<7}{choice:<9}{reward:>5}{result:>6}"
        if replay.trace.level.actions_are_arrows:
            return f"{t:>4} {state:<8}{action} {choice:^4}{reward:>5}{result[:5]:>6}"
        return f"{t:>3} {state:<7}{action:<6}{choice:^4}{reward:>4}{result[:5]:>5}"

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if 0 < event.y <= len(self._shown):
            self._clicked(self._shown[event.y - 1])

    def on_mouse_scroll_down(self) -> None:
        self.page(2)

    def on_mouse_scroll_up(self) -> None:
        self.page(-2)
