"""The steps of the episode so far, with each return once the backward pass has reached it."""

from collections.abc import Callable

from rich.segment import Segment
from textual import events

from mcterm.live.replay import Replay
from mcterm.render.palette import GOLD, Line, chip
from mcterm.render.views import GLYPHS
from mcterm.support.text import short
from mcterm.tui.widgets.panel import Panel

_NARROW_CHOICES = {
    "choice": "how",
    "exploring": "◆",
    "any start": "◆",
    "tie": "tie",
}  # else •, as on the board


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
        last = "T" if replay.interleaved else "G"
        head = self._row(replay, "t", "state", "action", "choice", "R", last)
        self.put([[self.palette(head, "accent", True)], *(self._step(replay, t) for t in self._shown)])

    def _step(self, replay: Replay, t: int) -> Line:
        episode = replay.episode
        level, step, update = episode.level, episode.steps[t], episode.updates[t]
        reached = t < replay.updated if replay.interleaved else t >= len(episode) - replay.updated
        result = short(update["target"] if replay.interleaved else episode.returns[t], 5) if reached else ""
        pending = t == len(episode) - 1 and replay.beat < replay.turn  # the dealer has yet to finish
        name = level.actions[step["action"]]
        action = name if level.kind == "blackjack" else GLYPHS.get(name, name)
        parts = (
            level.state_name(step["observation"]),
            action,
            episode.choice(t),
            "" if pending else short(step["reward"], 4),
        )
        text = self._row(replay, str(t), *parts, result)
        if t == replay.focus:
            return [Segment("▸" + text[1:], chip(GOLD))]
        return [
            self.palette(
                text,
                "explore"
                if episode.explored(t)
                else "faint"
                if reached and not update["applied"]
                else "text",
            )
        ]

    def _row(
        self, replay: Replay, t: str, state: str, action: str, choice: str, reward: str, result: str
    ) -> str:
        kind = replay.episode.level.kind
        if self.box.width >= 46:
            return f"{t:>5} {state:<13}{action:<7}{choice:<9}{reward:>5}{result:>6}"
        action, choice = "A" if action == "action" else action, _NARROW_CHOICES.get(choice, "•")
        if kind == "blackjack":
            state = state.replace("hard", "").replace("soft", "s").replace(" ", "")
            return f"{t:>3} {state:<7}{action:<6}{choice:^4}{reward:>4}{result[:5]:>5}"
        return f"{t:>4} {state.split()[0]:<8}{action} {choice:^4}{reward:>5}{result[:5]:>6}"

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if 0 < event.y <= len(self._shown):
            self._clicked(self._shown[event.y - 1])

    def on_mouse_scroll_down(self) -> None:
        self.page(2)

    def on_mouse_scroll_up(self) -> None:
        self.page(-2)
