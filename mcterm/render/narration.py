"""A replay's beat in words, with the arithmetic that the learner really did."""

from mcterm.learning.episode import Episode
from mcterm.learning.kernel_data import ORDINARY, WEIGHTED
from mcterm.live.replay import Replay
from mcterm.render.palette import Line, Palette
from mcterm.render.views import GLYPHS, arrows
from mcterm.support.text import number, plural, signed
from mcterm.worlds.cards import hand_of
from mcterm.worlds.level import Level
from mcterm.worlds.model import Event

_EVENTS: dict[int, tuple[str, str]] = {
    Event.BUMPED: ("bumps the wall", "faint"),
    Event.FELL: ("falls off the cliff", "bad"),
    Event.CRASHED: ("crashes", "bad"),
    Event.ARRIVED: ("arrives", "good"),
    Event.PIT: ("ends in a pit", "bad"),
}


def action_text(level: Level, action: int) -> str:
    name = level.actions[action]
    return name if level.kind == "blackjack" else f"{GLYPHS.get(name, '')} {name}"


def happening(level: Level, event: int, slipped: bool) -> list[tuple[str, str]]:
    """What a move met with on a board, each part with the name of its style."""
    slip = [("the pedal fails" if level.kind == "racetrack" else "slips", "accent")]
    return slip * slipped + ([_EVENTS[event]] if event in _EVENTS else [])


def narrate(replay: Replay, palette: Palette, room: int) -> list[Line]:
    """One line, or with `room` for two, an update worked in full."""
    if replay.updating is None:
        return [_joined(palette, _move(replay))]
    return [_joined(palette, parts) for parts in _update(replay.episode, replay.updating, room > 1)]


def _joined(palette: Palette, parts: list[tuple[str, str]]) -> Line:
    line = [segment for text, style in parts for segment in (palette(" · ", "rule"), palette(text, style))]
    return [palette(" "), *line[1:]]


def _move(replay: Replay) -> list[tuple[str, str]]:
    episode, t = replay.episode, replay.focus
    level, step = episode.level, episode.steps[t]
    place = level.state_name(step["observation"])
    if not replay.moved:
        return [(f"Episode {episode.number:,} begins at {place}", "faint")]
    style = "explore" if episode.explored(t) else "text"
    parts = [(f"t {t} {place} {action_text(level, step['action'])}", "text"), (episode.choice(t), style)]
    if level.kind != "blackjack":
        parts += happening(level, int(episode.events[t]), episode.slipped(t))
    elif replay.last_move <= replay.beat < replay.turn:
        return [*parts, (f"the dealer has {hand_of(replay.dealer_hand).total}…", "faint")]
    parts.append((f"R {signed(step['reward'])}", "gold"))
    if replay.beat == replay.turn and not episode.finished:
        parts.append(("cut off, unfinished", "bad"))
    return parts


def _plus(value: float, digits: int = 4) -> str:
    return f"{'−' if value < 0 else '+'} {number(abs(value), digits)}"


def _update(episode: Episode, t: int, in_full: bool) -> list[list[tuple[str, str]]]:
    level, settings, step, update = episode.level, episode.settings, episode.steps[t], episode.updates[t]
    gamma, action = number(settings.gamma), level.actions[step["action"]]
    action = action if level.kind == "blackjack" else GLYPHS.get(action, action)
    head = [(f"t {t} {level.state_name(step['row'])} {action}", "text")] * in_full
    if settings.bootstraps:
        worked = f"{number(step['reward'])} + {gamma} × {number(update['ahead'])}"
        head.append((f"target ← {worked} = {number(update['target'])}", "gold"))
    else:
        worked = f"{gamma} × {number(episode.returns[t + 1])} {_plus(step['reward'])}"
        head.append((f"G ← {worked} = {number(episode.returns[t])}", "gold"))
    if settings.off_policy:
        head.append((f"W {number(update['ratio'])}", "accent"))
    if not update["applied"]:
        first = int((episode.steps["pair"] == step["pair"]).argmax())
        return [[*head, (f"skipped: first visit at t {first}", "faint")]]
    visit = "" if settings.bootstraps else "first visit, " if step["first"] else "repeat visit, "
    head += [(f"{visit}N {update['visits']:,}", "text")] * (in_full or not settings.off_policy)
    before, after, tail = number(update["before"], 5), number(update["after"], 5), []
    if update["best_before"] != update["best_after"] and not settings.policy:
        was, now = (
            arrows(tuple(level.actions), int(update[side]), 3) for side in ("best_before", "best_after")
        )
        tail.append(
            (f"best was {'a tie' if was == '+' else was}, now {'a tie' if now == '+' else now}", "explore")
        )
    if settings.off_policy and t == len(episode) - episode.usable:
        tail.append((f"{episode.usable} of {plural(len(episode), 'step')} usable", "accent"))
    if not in_full:
        return [[*head, (f"Q {before} → {after}", "good"), *tail]]
    size = number(update["size"])
    if scale := settings.alpha_scale:
        size = f"{number(scale)}/{number(scale - 1 + update['weight_after'])}"
    if settings.update == WEIGHTED:
        size = f"{number(update['ratio'])}/{number(update['weight_after'])}"
    target = number(update["target"])
    if settings.update == ORDINARY:
        target = f"{number(update['ratio'])} × {number(episode.returns[t])}"
    return [
        head,
        [(f"Q ← {before} + {size} × ({target} {_plus(-update['before'], 5)}) = {after}", "good"), *tail],
    ]
