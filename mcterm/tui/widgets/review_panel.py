"""After a round: each side's moves that lost value, with the cost and the better move."""

from mcterm.analysis.solution import Solution
from mcterm.game.review import review
from mcterm.game.rounds import Round
from mcterm.render.drawings import drawing_of
from mcterm.render.palette import Line
from mcterm.support.text import number, wrapped
from mcterm.tui.widgets.panel import Panel


class ReviewPanel(Panel):
    _first = 0

    def page(self, rows: int) -> None:
        self._first += rows
        self.changed()

    def show(self, played: Round, optimal: Solution | None) -> None:
        palette = self.palette
        if not played.over:
            self._first = 0
            rules = wrapped(drawing_of(played.level).how_to_play, self.box.width)
            self.put([self.heading("how to play"), *([palette(line, "faint")] for line in rules)])
            return
        lines = self._mistakes(played, optimal) if optimal else [[palette("No exact values yet.", "faint")]]
        hidden = max(len(lines) - self.box.height + 1, 0)
        self._first = min(max(self._first, 0), hidden)
        more = [palette(f" ↓ {hidden - self._first} more", "faint")] if self._first < hidden else []
        self.put([self.heading("review", more), *lines[self._first :]])

    def _mistakes(self, played: Round, optimal: Solution) -> list[Line]:
        palette, level, lines = self.palette, played.level, []
        names = [level.short_action_label(action) for action in range(len(level.actions))]
        for who, side, style in (("● You", played.you, "accent"), ("◆ The agent", played.rival, "explore")):
            found = review(side.moves, optimal)
            how = ", discounted" if optimal.gamma < 1 else " by mistakes"
            verdict = f" lost {number(found.cost, 3)}{how}" if found.mistakes else " made no mistake"
            lines.append([palette(who, style, True), palette(verdict, "text" if found.mistakes else "good")])
            for mistake in found.mistakes:
                place = level.state_name(int(level.model.observations[mistake.state]))
                if level.board:  # where a long walk may pass one cell many times
                    place = f"{mistake.move}. {place}"
                cost = number(-mistake.cost, 3) + (f" ×{mistake.times}" if mistake.times > 1 else "")
                line = [palette(f" {place} ", "faint"), palette(f"{names[mistake.action]} {cost}", "bad")]
                better = palette(f" better {names[mistake.better]}", "good")
                fits = len(place + cost + better.text) + 8 <= self.box.width
                lines += [[*line, better]] if fits else [line, [palette("  "), better]]
        return lines

    def on_mouse_scroll_down(self) -> None:
        self.page(1)

    def on_mouse_scroll_up(self) -> None:
        self.page(-1)
