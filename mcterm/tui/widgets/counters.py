"""How the run is going: recent means, and exact values from the start."""

from mcterm.analysis.evaluation import Evaluation
from mcterm.analysis.solution import Solution
from mcterm.render.drawings import drawing_of
from mcterm.support.text import fitted, number, short, tally
from mcterm.tui.widgets.panel import Panel

Fact = tuple[str, str, str]  # a name, a value and its style


class Counters(Panel):
    def show(self, evaluation: Evaluation, solving: bool) -> None:
        width, palette = self.box.width, self.palette
        columns = 2 if width >= 29 else 1
        each = (width + 2) // columns - 2
        exact, recent = _exact(evaluation, each >= 21), _recent(evaluation, each >= 21)

        exact = exact if solving else [("x works it out", "", "text")]

        def cell(name: str, value: str, style: str) -> list[tuple[str, str]]:
            return [(name, "faint"), (value.rjust(each - len(name)) + "  ", style)]

        if columns == 1:
            facts = [*recent[: max(self.box.height - len(exact), 1)], *exact]
            self.put([[palette(*part) for part in cell(*fact)] for fact in facts])
            return
        lines = [[*self.heading("lately")[:1], palette(" " + "─" * (each - 7) + "  ", "rule")]]
        lines[0] += [palette("exact", "accent", True), palette(" " + "─" * (each - 6), "rule")]
        for index in range(max(len(recent), len(exact))):
            pair = [facts[index] if index < len(facts) else ("", "", "text") for facts in (recent, exact)]
            lines.append([palette(*part) for fact in pair for part in cell(*fact)])
        self.put(lines)


def _recent(evaluation: Evaluation, roomy: bool) -> list[Fact]:
    snapshot = evaluation.snapshot
    rates = snapshot.history.recent()
    earned = ("return", fitted(rates.episode_return, 6), "text")
    if drawing_of(snapshot.level).counts_wins:
        draws = max(1 - rates.wins - rates.losses, 0) if rates.episodes else 0
        shares = (("wins", rates.wins, "good"), ("draws", draws, "text"), ("losses", rates.losses, "bad"))
        return [*((name, f"{share:.1%}", style) for name, share, style in shares), earned]
    return [
        earned,
        ("length", fitted(rates.steps, 4), "text"),
        ("cut off", f"{rates.truncated:.0%}", "bad" if rates.truncated > 0.5 else "text"),
        ("steps in all" if roomy else "steps", tally(int(snapshot.history.total("steps"))), "text"),
        ("seed", str(snapshot.settings.seed)[-9:], "text"),
    ]


def _exact(evaluation: Evaluation, roomy: bool) -> list[Fact]:
    snapshot, target = evaluation.snapshot, evaluation.target
    level = snapshot.level

    def text(solution: Solution | None) -> str:
        if solution is None:
            return "…"
        return number(solution.value, 5) if roomy else short(solution.value, 6)

    best = "optimum"
    if level.has_fog:
        best = "optimum, seeing" if roomy else "seeing"
    if snapshot.settings.policy:
        estimate = snapshot.start_value()
        return [("policy", text(target), "gold"), ("estimate", fitted(estimate, 6), "text")]
    facts = [("greedy policy" if roomy else "greedy", text(evaluation.greedy), "gold")]
    facts.append((best, text(evaluation.optimal), "good"))
    if snapshot.aimed_epsilon:
        facts.append(("best ε-greedy" if roomy else "best ε", text(target), "explore"))
    return facts
