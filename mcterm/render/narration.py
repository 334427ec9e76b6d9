"""A replay's beat in words, with the arithmetic that the learner really did."""

from mcterm.learning.trace import Change, Trace, Update
from mcterm.live.replay import Replay
from mcterm.render.drawings import drawing_of
from mcterm.render.drawings.base import Phrase
from mcterm.render.palette import Line, Palette
from mcterm.render.views import arrows
from mcterm.support.text import number, plural, signed


def narrate(replay: Replay, palette: Palette, room: int) -> list[Line]:
    """One line, or with `room` for two, an update worked in full."""
    if not replay.update:
        return [_joined(palette, _move(replay))]
    return [_joined(palette, phrases) for phrases in _update(replay.trace, replay.update, in_full=room > 1)]


def _joined(palette: Palette, phrases: list[Phrase]) -> Line:
    line = [segment for text, style in phrases for segment in (palette(" · ", "rule"), palette(text, style))]
    return [palette(" "), *line[1:]]


def _move(replay: Replay) -> list[Phrase]:
    trace, t = replay.trace, replay.focus
    level, move, drawing = trace.level, trace.moves[t], drawing_of(trace.level)
    place = level.state_name(trace.observation(t))
    if not replay.moved:
        return [(f"Episode {trace.number:,} begins at {place}", "faint")]
    phrases = [
        (f"t {t} {place} {level.action_label(move.action)}", "text"),
        (str(move.choice), "explore" if move.explored else "text"),
        *drawing.happenings(trace.event(t), trace.slipped(t)),
    ]
    if replay.last_move <= replay.beat < replay.outcome_beat:
        return [*phrases, (drawing.suspense(replay), "faint")]
    phrases.append((f"R {signed(move.reward)}", "gold"))
    if replay.beat == replay.outcome_beat and not trace.finished:
        phrases.append(("cut off, unfinished", "bad"))
    return phrases


def _update(trace: Trace, update: Update, in_full: bool) -> list[list[Phrase]]:
    level, settings, t, change = trace.level, trace.settings, update.t, update.change
    phrases = []
    if in_full:
        action = level.short_action_label(trace.moves[t].action)
        phrases.append((f"t {t} {level.state_name(trace.observation(t))} {action}", "text"))
    phrases.append((_sample(trace, update), "gold"))
    if settings.off_policy:
        phrases.append((f"W {number(update.ratio)}", "accent"))
    if not change:
        return [[*phrases, (f"skipped: first visit at t {trace.first_visit(t)}", "faint")]]
    if in_full or not settings.off_policy:
        phrases.append((_visit(trace, t, change), "text"))
    effects = _effects(trace, update, change)
    if in_full:
        return [phrases, [(_worked(trace, update, change), "good"), *effects]]
    return [[*phrases, (f"Q {number(change.q_before, 5)} → {number(change.after.q, 5)}", "good"), *effects]]


def _sample(trace: Trace, update: Update) -> str:
    reward = trace.moves[update.t].reward
    discounted = f"{number(trace.settings.gamma)} × {number(update.next_value)}"
    if trace.settings.bootstraps:
        return f"target ← {number(reward)} + {discounted} = {number(update.sample)}"
    return f"G ← {discounted} {_added(reward)} = {number(update.sample)}"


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
        return "a tie" if glyphs == "+" else glyphs

    effects = []
    if update.changed_best_action:
        effects.append((f"best was {best(change.policy_before)}, now {best(change.policy_after)}", "explore"))
    if trace.settings.off_policy and update.t == len(trace.moves) - trace.usable:
        effects.append((f"{trace.usable} of {plural(len(trace.moves), 'step')} usable", "accent"))
    return effects


def _added(value: float, digits: int = 4) -> str:
    """As the second term of a sum."""
    return f"{'−' if value < 0 else '+'} {number(abs(value), digits)}"
