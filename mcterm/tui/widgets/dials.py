"""The line above a board: the view's legend, and ε, γ and α."""

from mcterm.learning.snapshot import Snapshot
from mcterm.render.palette import Line
from mcterm.tui.widgets.panel import Panel


class Dials(Panel):
    def show(self, legend: Line, snapshot: Snapshot) -> None:
        settings, epsilon = snapshot.settings, snapshot.epsilon
        drift = ""
        if epsilon != settings.epsilon.end:
            drift = "↘" if epsilon > settings.epsilon.end else "↗"
        values = {
            "ε": f"{epsilon:.{2 if drift else 4}g}{drift}",
            "γ": f"{settings.gamma:g}",
            "α": str(settings.alpha) if settings.alpha_scale else f"{settings.alpha:g}",
        }
        parts = [
            (self.palette(f" {name} ", "faint"), self.palette(f"{text} ", bold=True))
            for name, text in values.items()
        ]
        self.put([self.apart([self.palette(" "), *legend], [segment for part in parts for segment in part])])
