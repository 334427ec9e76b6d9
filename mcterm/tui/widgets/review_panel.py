"""How to play during a round, and after it the list of your mistakes."""

from mcterm.game.review import Mistake, Review
from mcterm.render.match_report import RIGHT, WRONG, MatchReport, how_often
from mcterm.render.palette import Line, paragraph, width_of
from mcterm.support.text import number
from mcterm.tui.stage import Room
from mcterm.tui.widgets.panel import Panel


class ReviewPanel(Panel):
    ROOM = Room(36, 7)

    def __init__(self) -> None:
        super().__init__(id="review", classes="framed")
        self.selected: int | None = None  # the mistake that the world shows
        self._listed = 0

    def step(self, way: int, count: int) -> None:
        """Through so many mistakes. Above the first is the end of the round, with none selected."""
        index = (-1 if self.selected is None else self.selected) + way
        self.selected = min(index, count - 1) if index >= 0 and count else None

    def show(self, report: MatchReport, found: Review | None) -> None:
        self._listed = len(found.mistakes) if found else 0
        if not report.match.round.over:
            self._show_rules(report)
        elif found:
            self._show_mistakes(report, found)
        else:
            self.entitle("review")
            self.put([[self.palette("No exact values yet.", "faint")]])

    def _show_rules(self, report: MatchReport) -> None:
        """As many whole paragraphs as fit, with gaps between them if there is room."""
        (width, height), palette = self.room, self.palette
        paragraphs = [paragraph(rule, width, palette) for rule in report.rules()]
        paragraphs.append(paragraph(report.level.spec.about, width, palette, "faint"))
        has_gaps = sum(len(each) + 1 for each in paragraphs) - 1 <= height
        lines: list[Line] = []
        for each in paragraphs:
            if lines and len(lines) + len(each) > height:
                break
            lines += [*each, []] if has_gaps else each
        self.entitle("how to play")
        self.put(lines)

    def _show_mistakes(self, report: MatchReport, found: Review) -> None:
        (width, height), palette = self.room, self.palette
        lines = paragraph(report.review_summary(found), width, palette, "text" if found.mistakes else "good")
        parts = [self._parts(report, each, index) for index, each in enumerate(found.mistakes)]
        place_width = max((width_of(place) for place, _ in parts), default=0)
        is_one_line = all(place_width + width_of(moves) <= width for _, moves in parts)
        fitting = max((height - len(lines)) // (1 if is_one_line else 2), 1)
        first = max((self.selected or 0) + 1 - fitting, 0)
        for place, moves in parts[first : first + fitting]:
            if is_one_line:
                lines.append([*place, palette(" " * (place_width - width_of(place))), *moves])
            elif width_of(moves) <= width:
                lines += [place, moves]
            else:  # part of its cost would read as another number
                lines += [place, moves[:-1]]
        position = "↓ shows them" if self.selected is None else f"{self.selected + 1} of {len(parts)}"
        self.entitle("review", position if parts else "")
        self.put(lines)

    def _parts(self, report: MatchReport, mistake: Mistake, index: int) -> tuple[Line, Line]:
        """Where a mistake was made, and then its two moves and its cost."""
        palette, name_of = self.palette, report.level.short_action_label
        place = report.mistake_place(mistake)
        if index == self.selected:
            where = [palette("▸ ", "accent"), palette.chip(place, palette.accent)]
        else:
            where = [palette(f"  {place}", "faint")]
        cost = f"  lost {number(mistake.cost, 3)} {how_often(mistake.times)}".rstrip()
        return where, [
            palette(f"  {WRONG} {name_of(mistake.action)}", "bad"),
            palette(f"  {RIGHT} {name_of(mistake.better)}", "good"),
            palette(cost),
        ]

    def on_mouse_scroll_down(self) -> None:
        self.step(1, self._listed)
        self.changed()

    def on_mouse_scroll_up(self) -> None:
        self.step(-1, self._listed)
        self.changed()
