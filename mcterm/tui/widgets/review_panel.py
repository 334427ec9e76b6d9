"""After a round: each side's moves that lost value, with the cost and the better move."""

from mcterm.analysis.solution import Solution
from mcterm.game.review import review
from mcterm.game.rounds import Round
from mcterm.render.drawings import drawing_of
from mcterm.render.palette import Line, clipped
from mcterm.render.race import RIVAL, YOU
from mcterm.support.text import number, wrapped
from mcterm.tui.stage import Room
from mcterm.tui.widgets.panel import Panel


class ReviewPanel(Panel):
    ROOM = Room(26, 5)

    def __init__(self) -> None:
        super().__init__(id="review", classes="framed")
        self._first = 0

    def page(self, rows: int) -> None:
        self._first += rows
        self.changed()

    def show(self, played: Round, optimal: Solution | None) -> None:
        palette = self.palette
        if not played.over:
            self._first = 0
            rules = wrapped(drawing_of(played.level).how_to_play, self.room.width)
            self.entitle("how to play")
            self.put([[palette(line)] for line in rules])
            return
        lines = self._mistakes(played, optimal) if optimal else [[palette("No exact values yet.", "faint")]]
        hidden = max(len(lines) - self.room.height, 0)
        self._first = min(max(self._first, 0), hidden)
        self.entitle("review", f"↓ {hidden - self._first} more" if self._first < hidden else "")
        self.put(lines[self._first :])

    def _mistakes(self, played: Round, optimal: Solution) -> list[Line]:
        palette, level, lines = self.palette, played.level, []
        names = [level.short_action_label(action) for action in range(len(level.actions))]
        for who, side, (glyph, style) in (("You", played.you, YOU), ("The agent", played.rival, RIVAL)):
            found = review(side.moves, optimal)
            how = ", discounted" if optimal.gamma < 1 else ""
            verdict = f" lost {number(found.cost, 3)}{how}" if found.mistakes else " made no mistake"
            lines.append(
                [
                    palette(f"{glyph} {who}", style, True),
                    palette(
                        clipped(verdict, self.room.width - len(who) - 2), "text" if found.mistakes else "good"
                    ),
                ]
            )
            for mistake in found.mistakes:
                place = level.state_name(int(level.model.observations[mistake.state]))
                if level.board:  # where a long walk may pass one cell many times
                    place = f"{mistake.move}. {place}"
                cost = number(-mistake.cost, 3) + (f" ×{mistake.times}" if mistake.times > 1 else "")
                line = [palette(f" {place} ", "faint"), palette(f"{names[mistake.action]} {cost}", "bad")]
                better = palette(f" better {names[mistake.better]}", "good")
                fits = len(place + cost + better.text) + 8 <= self.room.width
                lines += [[*line, better]] if fits else [line, [palette("  "), better]]
        return lines

    def on_mouse_scroll_down(self) -> None:
        self.page(1)

    def on_mouse_scroll_up(self) -> None:
        self.page(-1)
