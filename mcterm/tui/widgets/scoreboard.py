"""A match's running score."""

from mcterm.analysis.solution import Solution
from mcterm.game.match import Match
from mcterm.game.review import accuracies
from mcterm.render.race import RIVAL, YOU
from mcterm.support.text import short, signed
from mcterm.tui.stage import Room
from mcterm.tui.widgets.panel import Panel

_RESULTS = {1: YOU, 0: ("=", "faint"), -1: RIVAL}


class Scoreboard(Panel):
    ROOM = Room(31, 7, most_height=7)

    def __init__(self) -> None:
        super().__init__(id="score", classes="framed")

    def show(self, match: Match, optimal: Solution | None) -> None:
        palette, sides = self.palette, (match.round.you, match.round.rival)
        if match.adds_up_scores:
            rows = {"winnings": [signed(points) for points in match.points]}
        else:
            rows = {
                "moves": [f"{len(side.moves):,}" for side in sides],
                "return": [short(side.score, 6) for side in sides],
            }
        rows["accuracy"] = ["" if share is None else f"{share:.0%}" for share in accuracies(match, optimal)]
        width = min((self.room.width - 9) // 2, 12)
        heads = [
            palette(f"{glyph} {name}".rjust(width), colour, True)
            for name, (glyph, colour) in (("you", YOU), ("agent", RIVAL))
        ]
        lines = [[palette(" " * 9), *heads]]
        for name, (yours, theirs) in rows.items():
            lines.append(
                [palette(f"{name:<9}", "faint"), palette(f"{yours:>{width}}{theirs:>{width}}", bold=True)]
            )
        most = (self.room.width - 7) // 2
        results = [_RESULTS[each.result] for each in match.played[-most:]]
        results += [("·", "faint")] * min(match.length - len(match.played), most - len(results))
        tokens = [palette(f" {glyph}", style) for glyph, style in results]
        self.entitle("score")
        self.put([*lines, [palette(f"{match.round_name + 's':<7}", "faint"), *tokens]])
