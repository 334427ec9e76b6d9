"""A drill as it is shown: the verdict on an answer, the score, the chart of progress and the result."""

from mcterm.game.drill import Answer, Drill
from mcterm.render.chart import DEALER_LABELS
from mcterm.render.hand_report import DID, DOING, other_action, situation, wrong_decision
from mcterm.render.match_report import RIGHT, WRONG
from mcterm.render.palette import Line, Palette, clipped, paragraph
from mcterm.support.text import number, plural
from mcterm.worlds.kinds.blackjack.states import HIT, OBSERVATIONS, STICK

_ROW_NAME_WIDTH = 8


def verdict(drill: Drill, answer: Answer) -> str:
    decision, action = answer.decision, answer.action
    if answer.cost:
        return f"{WRONG} {wrong_decision(decision, action, answer.cost)}"
    gain = number(drill.optimal.cost(decision, other_action(action)), 2)
    return f"{RIGHT} On {situation(decision)}, {DOING[action]} is worth {gain} of a bet more."


def exact_values(drill: Drill, decision: int) -> str:
    hit, stick = (_in_bets(drill.optimal.q[decision, action]) for action in (HIT, STICK))
    return f"On average, hitting earns {hit} and sticking {stick}."


def score(drill: Drill, width: int, palette: Palette) -> list[Line]:
    rows = {
        "right": f"{drill.right_answers} of {len(drill.answers)}",
        "you gave up": _in_bets(drill.cost),
        '"hit below 17" would': _in_bets(drill.cost_of_rule_of_thumb),
    }
    lines = [
        [palette(name, "faint"), palette(figure.rjust(width - len(name)), bold=True)]
        for name, figure in rows.items()
    ]
    marks = [
        palette(WRONG, "bad") if each.cost else palette(RIGHT, "good") for each in drill.answers[-width:]
    ]
    to_come = min(len(drill.questions) - len(drill.answers), width - len(marks))
    return [*lines, [*marks, palette("·" * to_come, "faint")]]


def progress_chart(drill: Drill, current: int, width: int, palette: Palette) -> list[Line]:
    """Each hard decision by total and dealer's card: known, missed, or not yet asked."""
    marks = dict.fromkeys(drill.hard, ("·", "faint"))
    marks |= dict.fromkeys(drill.known, (RIGHT, "good")) | dict.fromkeys(drill.missed, (WRONG, "bad"))
    cell = min(max((width - _ROW_NAME_WIDTH) // len(DEALER_LABELS), 2), 5)
    labels = [label if len(label) < cell else "T" for label in DEALER_LABELS]
    heads = "".join(label.center(cell) for label in labels)
    lines = [[palette("dealer".ljust(_ROW_NAME_WIDTH), "faint"), palette(heads)]]
    hands = {(OBSERVATIONS[decision][2], OBSERVATIONS[decision][0]) for decision in marks}
    for soft, total in sorted(hands):
        line = [palette(f"{'soft' if soft else 'hard'} {total}".ljust(_ROW_NAME_WIDTH), "faint")]
        for dealer in range(1, len(DEALER_LABELS) + 1):
            decision = OBSERVATIONS.index((total, dealer, soft))
            glyph, colour = marks.get(decision, (" ", "faint"))
            text = glyph.center(cell)
            line.append(palette.chip(text, palette.accent) if decision == current else palette(text, colour))
        lines.append(line)
    key = [
        palette(f"{RIGHT} known  ", "good"),
        palette(f"{WRONG} missed  ", "bad"),
        palette("· to come", "faint"),
    ]
    return [*lines, [], key]


def answer_line(answer: Answer, width: int, palette: Palette) -> Line:
    deed = f"{DID[answer.action]} on {situation(answer.decision)}"
    if not answer.cost:
        return [palette(f"{RIGHT} ", "good"), palette(clipped(deed, width - 2), "faint")]
    cost = f" lost {number(answer.cost, 2)}"
    room = width - 2 - len(cost)
    return [palette(f"{WRONG} ", "bad"), palette(clipped(deed, room).ljust(room)), palette(cost, "bad")]


def result(drill: Drill, width: int, height: int, palette: Palette) -> list[Line]:
    """For the result card, with as many of the wrong answers as fit, costliest first."""
    right = f"{drill.right_answers} of {len(drill.answers)} right"
    if drill.cost:
        head = paragraph(f"{right}: you gave up {_in_bets(drill.cost)} bets.", width, palette, bold=True)
    else:
        head = paragraph(f"★ {right}: you gave up nothing.", width, palette, "good", bold=True)
    rule = f'"Hit below 17" would have given up {_in_bets(drill.cost_of_rule_of_thumb)}.'
    head += paragraph(rule, width, palette)
    standing = f"You know {len(drill.known)} of the {len(drill.hard)} tricky decisions."
    if drill.missed:
        standing += f" {plural(len(drill.missed), 'missed one')} will come back."
    foot = paragraph(standing, width, palette)
    wrong = sorted((each for each in drill.answers if each.cost), key=lambda each: -each.cost)
    room = max(height - len(head) - len(foot) - 2, 0)
    listed = [answer_line(each, min(width, 52), palette) for each in wrong[:room]]
    if listed:
        listed.append([])
    return [*head, [], *listed, *foot]


def _in_bets(value: float) -> str:
    return f"{value:.3f}".replace("-", "−")
