"""The lines under the board of a user's script: each of its updates, beside the textbook's."""

from mcterm.debugging.naming import Names
from mcterm.debugging.updates.arithmetic import digits_to_tell_apart
from mcterm.learning.trace import Change, Update
from mcterm.live.script_session import ScriptSession
from mcterm.live.script_trace import ScriptTrace
from mcterm.render.debug_report import FAULT, SOUND
from mcterm.render.drawings.base import Phrase
from mcterm.render.narration import joined, narrate, sample_in_words
from mcterm.render.palette import Line, Palette, clipped
from mcterm.support.text import number

_WIDTH_FOR_SENTENCES = 76


def script_commentary(
    session: ScriptSession, message: list[Line], palette: Palette, width: int, room: int
) -> list[Line]:
    """What is happening just now, and below it any message, or else what to do next."""
    replay, lower = session.replay(0), message
    if replay and replay.update and isinstance(replay.trace, ScriptTrace):
        upper = [
            joined(palette, phrases, width)
            for phrases in _update(session, replay.trace, replay.update, width)
        ]
    elif replay:
        upper = narrate(replay, palette, width, 1)
    else:
        upper = [[palette(clipped(_between_episodes(session), width))]]
    if not lower and len(upper) < room:
        lower = [[palette(clipped(_hint(session), width), "faint")]]
    upper = upper[max(len(upper) + len(lower) - room, 0) :]
    return [*[[]] * (room - len(upper) - len(lower)), *upper, *lower]


def _update(session: ScriptSession, trace: ScriptTrace, update: Update, width: int) -> list[list[Phrase]]:
    level, t = trace.level, update.t
    action, place = level.short_action_label(trace.moves[t].action), level.state_name(trace.observation(t))
    step = [
        (f"Step {t + 1:,}, {action} at {place}", "text"),
        (f"textbook {sample_in_words(trace, update)}", "reward"),
    ]
    is_narrow = width < _WIDTH_FOR_SENTENCES
    if is_narrow:
        step[0] = f"Step {t + 1:,}", "text"
    if not update.change:
        return [
            step,
            [(f"a repeat: any change to this Q is shown at step {trace.first_visit(t) + 1:,}", "faint")],
        ]
    phrases = _beside_the_textbook(trace, t, update.change, is_narrow)
    if trace.stray and trace.stray.entry.t == t:
        diagnosis = session.report.diagnosis
        other = Names(diagnosis.table, level).pair_at(trace.stray.entry.slot)
        phrases = [(f"{FAULT} It also changed {other}", "bad"), *phrases]
    return [step, phrases]


def _beside_the_textbook(trace: ScriptTrace, t: int, change: Change, is_narrow: bool) -> list[Phrase]:
    check, q = trace.checks.get(t), change.after.q
    digits = digits_to_tell_apart(q, check.q) if check and check.q is not None and not check.is_right else 4
    moved = f"Your Q went from {number(change.q_before, digits)} to {number(q, digits)}"
    if q == change.q_before:
        moved = f"Your Q stayed at {number(q, digits)}"
    if not check or (check.is_right and not check.targets and q != change.q_before):
        return [(moved, "text")]
    if check.is_right:
        return [(moved, "text"), (f"{SOUND} as the textbook gives", "good")]
    if check.q is None:
        return [(moved, "text"), (f"{FAULT} the textbook would differ", "bad")]
    own, right = trace.own_targets.get(t), number(check.q, digits)
    if is_narrow:
        return [(moved, "text"), (f"{FAULT} textbook: {right}", "bad")]
    if own is None or own in check.targets:
        return [(moved, "text"), (f"{FAULT} the textbook gives {right}", "bad")]
    noun = "target" if trace.settings.bootstraps else "return"
    moved = f"Your {noun} was {number(own, digits)}, so {moved.removeprefix('Your ')}"
    return [(moved, "text"), (f"{FAULT} textbook: {right}", "bad")]


def _between_episodes(session: ScriptSession) -> str:
    if session.is_waiting:
        return (
            "This is Q as the script left it."
            if session.report.ending
            else "Waiting for the script to go on…"
        )
    if session.paused:
        return "Paused. Press n to take one step, or click a cell to see its returns."
    return "Skipping ahead through your script's episodes. Space pauses."


def _hint(session: ScriptSession) -> str:
    if session.paused and session.replays:
        return "n and [ step on and back through this episode. Space plays on."
    if session.report.faults:
        return "This is your own agent, with its own Q. Press f to see its fault happen."
    return "This is your own agent, with its own Q. B shows an update, and t the end."
