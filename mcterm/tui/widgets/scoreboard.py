"""The panels that keep a match's score: the totals, the sheet of what was played, and the opponent."""

from mcterm.analysis.solution import Solution
from mcterm.game.opponents import Opponent
from mcterm.render.match_report import WINNERS, MatchReport, opponent_summary, table
from mcterm.render.palette import paragraph
from mcterm.support.text import number
from mcterm.tui.stage import Room
from mcterm.tui.widgets.panel import Panel


class Scoreboard(Panel):
    ABOUT = (
        "Accuracy is the share of moves that were the best. Value lost is what the others cost in expected "
        "return. Both count finished rounds only, and neither depends on luck."
    )
    ROOM = Room(31, 7, most_height=7)

    def __init__(self) -> None:
        super().__init__(id="score", classes="framed")

    def show(self, report: MatchReport, optimal: Solution | None) -> None:
        match, palette = report.match, self.palette
        lines = table([report.score_row(), *report.skill_rows(optimal)], min(self.room.width, 36), palette)
        most = (self.room.width - 7) // 2
        results = [WINNERS[each.result] for each in match.played[-most:]]
        results += [("·", "faint")] * min(match.length - len(match.played), most - len(results))
        tokens = [palette(f" {glyph}", style) for glyph, style in results]
        self.entitle("score", report.luck_label())
        self.put([*lines, [palette(f"{match.round_name + 's':<7}", "faint"), *tokens]])


class ScoreSheet(Panel):
    """The moves of the round, or the hands of the match."""

    ROOM = Room(34, 10)

    def __init__(self) -> None:
        super().__init__(id="sheet-of-play", classes="framed")

    def show(self, report: MatchReport) -> None:
        self.entitle(report.sheet_title)
        self.put(table(report.sheet(max(self.room.height - 1, 1)), min(self.room.width, 48), self.palette))


class OpponentPanel(Panel):
    ROOM = Room(28, 7, most_height=7)

    def __init__(self) -> None:
        super().__init__(id="opponent", classes="framed")

    def show(self, opponent: Opponent, optimal: Solution | None) -> None:
        width, palette = self.room.width, self.palette
        lines = paragraph(f"It {opponent_summary(opponent)}.", width, palette)
        if optimal:
            lines += paragraph(f"The best average is {number(optimal.value, 3)}.", width, palette, "exact")
        self.entitle(f"opponent: {opponent.name}")
        self.put(lines)
