"""What is said of a watched run: its status, and the lines under its board."""

from math import isclose

from mcterm.analysis.coach import Finding
from mcterm.analysis.evaluation import Evaluation
from mcterm.live.session import Session
from mcterm.render.narration import narrate
from mcterm.render.palette import Line, Palette, clipped, width_of
from mcterm.support.text import number, wrapped


def status_of(session: Session, side: int) -> tuple[str, str]:
    """A few words, and the name of their colour."""
    replay = session.replay(side)
    if replay and replay.update and not (replay.trace.settings.bootstraps or replay.done):
        return "‖ backward pass" if session.paused else "◀ backward pass", "reward"
    if session.paused:
        return "‖ paused", "text"
    if session.turbo:
        return "» turbo", "accent"
    if not session.ready:
        return "warming up", "faint"
    if session.is_in_time_lapse:
        return "» time-lapse", "accent"
    return f"▶ {session.pace.label}", "accent"


def complaint_lines(message: str, fix: str, palette: Palette, width: int, room: int) -> list[Line]:
    """The coach's message in at most `room` lines, and the label of its fix if there is one."""
    offer = [palette("  f", "accent", True), palette(f" {fix}", "accent")] if fix else []
    width -= width_of(offer)
    parts = wrapped(f"▲ {message}", width)
    parts[room - 1 :] = [clipped(" ".join(parts[room - 1 :]), width)]
    lines = [[palette(part, "warning")] for part in parts if part]
    lines[-1] += offer
    return lines


def commentary(
    session: Session, meaning: str, message: list[Line], palette: Palette, width: int, room: int
) -> list[Line]:
    """What is happening just now, and below it the most pressing thing to say: at the least, `meaning`."""
    replay, finding, lower = session.replay(0), session.finding(0), list(message)
    is_studying = session.paused or session.pace.speed
    update_needs_the_room = room < 3 and is_studying and replay and replay.update
    if finding and finding.is_complaint and len(lower) < room:
        fix = finding.fix.label if finding.fix else ""
        lower += complaint_lines(finding.message, fix, palette, width, room - len(lower))
    elif not lower and not update_needs_the_room:
        lower = [_remark(session.director.caption, session.evaluation(0), finding, meaning, palette, width)]

    upper = [[palette(clipped(_between_episodes(session), width))]]
    if replay:
        upper = narrate(replay, palette, width, room - len(lower))
    upper = upper[: max(room - len(lower), 0)]
    return [*[[]] * (room - len(upper) - len(lower)), *upper, *lower]


def _remark(
    moment: str, evaluation: Evaluation, news: Finding | None, meaning: str, palette: Palette, width: int
) -> Line:
    if moment:
        return [palette(clipped(moment, width), bold=True)]
    if news and not evaluation.statement:
        text = _cost_of_exploring(evaluation, width - 2) or news.message
        return [palette("✓ ", "good"), palette(clipped(text, width - 2))]
    return [palette(clipped(evaluation.statement or meaning, width), "faint")]


def _cost_of_exploring(evaluation: Evaluation, width: int) -> str:
    """Why the screen shows three different figures, once the agent has all but reached its aim."""
    greedy, aim, target, optimal = evaluation.greedy, evaluation.aim, evaluation.target, evaluation.optimal
    if not (greedy and aim and target and optimal and target.epsilon and isclose(greedy.value, aim.value)):
        return ""
    text = f"It can earn {number(greedy.value, 3)}, or {number(target.value, 3)} with its random moves."
    if not isclose(greedy.value, optimal.value, rel_tol=0.02):
        reason = f" They make {number(optimal.value, 3)} too risky."
        return text + reason if len(text + reason) <= width else text
    return text


def _between_episodes(session: Session) -> str:
    if not session.ready:
        return session.latest[0].level.spec.about
    if session.paused:
        return "Paused. Press n to take one step, or click a cell to see its returns."
    return "It is learning, unseen. Space pauses, and then n takes one step at a time."
