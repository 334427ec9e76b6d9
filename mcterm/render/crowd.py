"""A crowd of agents, piled up by their scores on either side of the goal."""

from typing import NamedTuple

import numpy as np

from mcterm.game.campaign.challenge import Challenge
from mcterm.game.campaign.crowd import Standing
from mcterm.game.campaign.progress import star_row
from mcterm.render.canvas import Canvas
from mcterm.render.palette import BOLD, DIM, Line, Palette, clipped
from mcterm.support.arrays import Bools, Floats, Ints
from mcterm.support.text import plural

_LEAST_PITCH, _MOST_BARS = 3, 20
_SHARE_SHORT_OF_THE_GOAL = 0.6  # of the width
_EIGHTHS = np.array([0, *map(ord, "▁▂▃▄▅▆▇█")], np.uint32)
_FURTHEST = 20  # times the goal's own size: a policy that all but never ends would flatten the rest
_CHOICE_WIDTH = 11


class Try(NamedTuple):
    """A finished attempt."""

    choice: str
    successes: int


def draw_crowd(now: Standing, final: Standing, width: int, height: int, palette: Palette) -> list[Line]:
    """A histogram with better to the right, on a scale that fits the final scores."""
    canvas, goal, rows = Canvas(width, height, palette), now.challenge.goal, height - 1
    pitch = max(width // _MOST_BARS, _LEAST_PITCH)
    bars = max((width - 1) // pitch, 4)
    short_bars = round(bars * _SHARE_SHORT_OF_THE_GOAL)
    leads, final_leads, line = _leads(now), _leads(final), short_bars * pitch

    ahead, is_lost = final_leads.max(initial=0), _is_lost(final)
    behind = -final_leads[~is_lost].min(initial=0)
    bars_in_scale = short_bars / 2 if is_lost.any() else short_bars  # the lost have the last bar alone
    bar_span = max(behind / bars_in_scale, ahead / (bars - short_bars)) or 1.0
    has_met = goal.is_met(now.scores)
    short = _counts(-leads[~has_met] / bar_span, short_bars)[::-1]
    met = _counts(leads[has_met] / bar_span, bars - short_bars)

    most = max(short.max(), met.max(), len(leads) // 3, 1)
    for counts, left, colour in ((short, 0, palette.bad), (met, line + 2, palette.good)):
        for index in np.flatnonzero(counts).tolist():
            x, eighths = left + index * pitch, int(np.ceil(counts[index] / most * 8 * (rows - 1)))
            filled = (eighths - 8 * np.arange(rows)[::-1, None]).clip(0, 8)
            canvas.scatter(np.s_[:rows, x : x + pitch - 1], _EIGHTHS[filled], colour)
            canvas.write(x, rows - 1 - (eighths + 7) // 8, str(counts[index]).center(pitch - 1), colour, BOLD)
    canvas.scatter(np.s_[:rows, line], "┆", palette.text)
    label = f"goal {goal.measure.text(goal.threshold)}"
    canvas.write(line - len(label) // 2, rows, label, palette.text, BOLD)
    for x, text in ((0, "← worse"), (width - len("better →"), "better →")):
        if not canvas.words[rows, max(x - 1, 0) : x + len(text) + 1].any():
            canvas.write(x, rows, text, palette.faint, DIM)
    return canvas.lines()


def footnote(now: Standing) -> str:
    """How far the crowd has got, or once it has finished, its extremes."""
    if not now.is_final:
        return f"after {plural(now.episodes, 'episode')}"
    ranked, is_lost, measure = now.ranked(), _is_lost(now), now.challenge.goal.measure
    worst, best = (measure.text(now.scores[agent]) for agent in (ranked[0], ranked[-1]))
    if is_lost.all():
        return "all of them get lost"
    if is_lost.any():
        return f"{is_lost.sum()} got lost, best {best}"
    return f"all score {best}" if worst == best else f"worst {worst}, best {best}"


def draw_result(
    challenge: Challenge, now: Standing | None, tries: list[Try], width: int, height: int, palette: Palette
) -> list[Line]:
    """How many have made it, what each star needs, and as many of the latest attempts as fit."""
    lines = [[palette("Press enter to try it.", "accent")]]
    if now:
        stars = palette(star_row(now.stars if now.is_final else 0) + "  ", "reward", True)
        lines = [[stars, palette(f"{now.successes} of {challenge.agents}", bold=True), palette(" made it")]]
    needs = "  ".join(f"{'★' * stars} {needed}" for stars, needed in enumerate(challenge.stars, 1))
    lines += [[palette(f"needs {needs}", "faint")], []]
    longest_bar = width - _CHOICE_WIDTH - 4
    for choice, successes in tries[max(len(tries) + len(lines) - height, 0) :]:
        bar = "▬" * round(successes / challenge.agents * longest_bar)
        colour = "good" if challenge.stars_for(successes) else "bad"
        label = clipped(choice, _CHOICE_WIDTH - 1).ljust(_CHOICE_WIDTH)
        lines.append([palette(label), palette(f"{successes:>3} "), palette(bar, colour)])
    return lines


def _leads(standing: Standing) -> Floats:
    """How far each agent is past the goal."""
    goal = standing.challenge.goal
    leads = standing.scores - goal.threshold
    return -leads if goal.measure.lower_is_better else leads


def _is_lost(standing: Standing) -> Bools:
    """The agents that are off any useful scale."""
    leads = _leads(standing)
    return leads < -_FURTHEST * max(abs(standing.challenge.goal.threshold), float(leads.max()), 1)


def _counts(distances: Floats, bars: int) -> Ints:
    """Distances are in bars, outwards from the goal. The last bar also holds any that are further."""
    return np.bincount(distances.clip(0, bars - 1).astype(np.int64), minlength=bars)
