"""A match's running score."""

from mcterm.analysis.solution import Solution
from mcterm.game.match import Match
from mcterm.game.review import accuracies
from mcterm.support.text import short, signed
from mcterm.tui.widgets.panel import Panel

_RESULTS = {1: ("●", "accent"), 0: ("=", "faint"), -1: ("◆", "explore")}


class Scoreboard(Panel):
    def show(self, match: Match, optimal: Solution | None) -> None:
        palette, sides = self.palette, (match.round.you, match.round.rival)
        if match.adds_up_scores:
            rows = {"winnings": [signed(points) for points in match.points]}
        else:
            rows = {
                "moves": [f"{len(side.moves):,}" for side in sides],
                "return": [short(side.score, 6) for side in sides],
                "rounds won": [str(points) for points in match.points],
            }
        rows["accuracy"] = ["" if share is None else f"{share:.0%}" for share in accuracies(match, optimal)]
        lines = [
            [
                palette(" " * 11),
                palette("● you".rjust(9), "accent", True),
                palette("◆ agent".rjust(10), "explore", True),
            ]
        ]
        lines += [
            [palette(f"{name:<11}", "faint"), palette(f"{a:>9}{b:>10}", bold=True)]
            for name, (a, b) in rows.items()
        ]
        results = [_RESULTS[each.result] for each in match.played[-10:]]
        results += [("·", "faint")] * min(match.length - len(match.played), 10 - len(results))
        tokens = [palette(f" {glyph}", style) for glyph, style in results]
        self.put([*lines, [palette(f"{match.round_name + 's':<10}", "faint"), *tokens]])
