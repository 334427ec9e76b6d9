"""A replay's beat in words, with the arithmetic that the learner really did."""

from mcterm.learning.trace import Change, Choice, Trace, Update
from mcterm.live.replay import Replay
from mcterm.render.drawings import drawing_of
from mcterm.render.drawings.base import Phrase
from mcterm.render.palette import Line, Palette, width_of
from mcterm.render.views import TIE, arrows
from mcterm.support.text import number, plural, signed

_REASONS: dict[Choice, Phrase] = {
    Choice.GREEDY: ("its best action", "text"),
    Choice.TIE: ("a toss-up", "text"),
    Choice.POLICY: ("its policy", "text"),
    Choice.EXPLORING: ("exploring", "explore"),
    Choice.ANY_START: ("a random start", "explore"),
}


def narrate(replay: Replay, palette: Palette, width: int, room: int) -> list[Line]:
    """One line, or with `room` for two, an update worked in full."""
    if not replay.update:
        return [joined(palette, _move(replay), width)]
    lines = _update(replay.trace, replay.update, in_full=room > 1)
    return [joined(palette, phrases, width) for phrases in lines]


def joined(palette: Palette, phrases: list[Phrase], width: int) -> Line:
    """As many whole phrases as fit."""
    line = [palette(*phrases[0])]
    for text, style in phrases[1:]:
        more = [palette(" · ", "rule"), palette(text, style)]
        if width_of(line + more) <= width:
            line += more
    return line


def _move(replay: Replay) -> list[Phrase]:
    trace, t = replay.trace, replay.focus
    move, drawing = trace.moves[t], drawing_of(trace.level)
    if not replay.moved:
        place = trace.level.state_name(trace.observation(t))
        return [(f"Episode {trace.number:,} begins at {place}", "faint")]
    phrases = [
        (f"Step {t + 1:,}: {drawing.deed(move.action)}", "text"),
        _REASONS[move.choice],
        *drawing.happenings(trace.event(t), trace.slipped(t)),
    ]
    if replay.last_move <= replay.beat < replay.outcome_beat:
        return [*phrases, (drawing.suspense(replay), "faint")]
    phrases.append((f"reward {signed(move.reward)}", "reward"))
    if replay.beat == replay.outcome_beat and not trace.finished:
        phrases.append(("out of steps", "bad"))
    return phrases


def _update(trace: Trace, update: Update, in_full: bool) -> list[list[Phrase]]:
    level, settings, t, change = trace.level, trace.settings, update.t, update.change
    phrases = [(f"Step {t + 1:,}", "text")]
    if in_full:
        action = level.short_action_label(trace.moves[t].action)
        phrases = [(f"Step {t + 1:,}, {action} at {level.state_name(trace.observation(t))}", "text")]
    phrases.append((sample_in_words(trace, update), "reward"))
    if settings.off_policy:
        phrases.append((f"weight {number(update.ratio)}", "text"))
    if not change:
        skipped = f"skipped: a repeat of step {trace.first_visit(t) + 1:,}"
        if in_full:
            return [phrases, [(f"{skipped}, and only the first visit counts", "faint")]]
        return [[*phrases, (skipped, "faint")]]
    effects = _effects(trace, update, change)
    if in_full:
        return [
            [*phrases, (_visit(trace, t, change), "faint")],
            [(_worked(trace, update, change), "text"), *effects],
        ]
    return [[*phrases, (f"Q was {number(change.q_before)}, now {number(change.after.q)}", "text"), *effects]]


def sample_in_words(trace: Trace, update: Update) -> str:
    reward = trace.moves[update.t].reward
    discounted = f"{number(trace.settings.gamma)} × {number(update.next_value)}"
    if trace.settings.bootstraps:
        return f"target ← {number(reward)} + {discounted} = {number(update.sample)}"
    return f"return G ← {discounted} {_added(reward)} = {number(update.sample)}"


def _visit(trace: Trace, t: int, change: Change) -> str:
    count = f"N {change.after.visits:,}"
    if trace.settings.bootstraps:
        return count
    return f"first visit, {count}" if trace.first_visit(t) == t else f"repeat visit, {count}"


def _worked(trace: Trace, update: Update, change: Change) -> str:
    settings, size, target = trace.settings, number(change.step_size), number(change.target)
    if settings.averages_by_weight:
        size = f"{number(update.ratio)}/{number(change.after.weight)}"
    elif scale := settings.alpha_scale:
        size = f"{number(scale)}/{number(scale - 1 + change.after.weight)}"
    if settings.off_policy and not settings.averages_by_weight:
        target = f"{number(update.ratio)} × {number(update.sample)}"
    error = f"{target} {_added(-change.q_before, 5)}"
    return f"Q ← {number(change.q_before, 5)} + {size} × ({error}) = {number(change.after.q, 5)}"


def _effects(trace: Trace, update: Update, change: Change) -> list[Phrase]:
    def best(mask: int) -> str:
        glyphs = arrows(trace.level.glyphs, mask, 3)
        return "a tie" if glyphs == TIE else glyphs

    effects = []
    if update.changed_best_action:
        effects.append((f"best was {best(change.policy_before)}, now {best(change.policy_after)}", "good"))
    if trace.settings.off_policy and update.t == len(trace.moves) - trace.usable:
        effects.append((f"{trace.usable} of {plural(len(trace.moves), 'step')} usable", "faint"))
    return effects


def _added(value: float, digits: int = 4) -> str:
    """As the second term of a sum."""
    return f"{'−' if value < 0 else '+'} {number(abs(value), digits)}"
