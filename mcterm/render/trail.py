"""What is drawn over a board or chart while an episode is replayed."""

import numpy as np

from mcterm.live.replay import Replay
from mcterm.render.board import Overlay, speed_text
from mcterm.render.cell import Mark
from mcterm.render.palette import BLACK, GOLD, PINK, RED, SKY, WHITE, blend
from mcterm.support.text import fitted
from mcterm.worlds.model import Event

TRAIL_STEPS = 24
_FLIPS_SHOWN = 200
MISHAPS: dict[int, Mark] = {Event.FELL: Mark("✖", RED, "all"), Event.CRASHED: Mark("✖", RED, "all")}


def add_replay(overlay: Overlay, replay: Replay) -> int:
    """Returns the cell that the eye should follow."""
    episode, moved, updating = replay.episode, replay.moved, replay.updating
    level, marks = episode.level, overlay.marks
    assert level.board
    cell_of = level.board.cell_of
    flowing_back = updating is not None and not replay.interleaved
    end = updating if updating is not None and flowing_back and not replay.done else moved
    for t in range(max(end - TRAIL_STEPS, 0), end):
        cell, fade = int(cell_of[episode.states[t]]), round((end - 1 - t) / TRAIL_STEPS, 1)
        glyph, colour = (
            ("≈", SKY) if episode.slipped(t) else ("◆", PINK) if episode.explored(t) else ("•", WHITE)
        )
        marks[cell] = Mark(glyph, colour, glow=0.55 - 0.45 * fade)
        overlay.states[cell] = int(episode.states[t])
        if episode.events[t] in MISHAPS and not flowing_back:
            marks[int(episode.where[t])] = MISHAPS[episode.events[t]]
    for t in flips(replay):
        marks[int(cell_of[episode.states[t]])] = Mark("!", PINK, "arrow")
    here = _add_agent(overlay, replay)
    if updating is None:
        return here
    cell, update = int(cell_of[episode.states[updating]]), episode.updates[updating]
    overlay.states[cell] = int(episode.states[updating])
    if update["best_before"] != update["best_after"] and not episode.settings.policy:
        marks[cell] = Mark("!", PINK, "all")
    else:
        carried = "" if replay.interleaved else f"G{fitted(episode.returns[updating], 4):>2}"
        marks[cell] = Mark("«", GOLD, "all" if update["applied"] else "band", carried)
    return cell


def _add_agent(overlay: Overlay, replay: Replay) -> int:
    episode, moved = replay.episode, replay.moved
    level = episode.level
    assert level.board
    if moved == len(episode) and episode.finished:
        cell, fell = int(episode.where[-1]), episode.events[-1] == Event.PIT
        overlay.marks[cell] = Mark("✖", RED, "all") if fell else Mark("★", GOLD, "all")
        return cell
    state = int(episode.states[moved]) if moved < len(episode) else episode.stopped_in
    cell = int(level.board.cell_of[state])
    colour = (
        WHITE
        if not moved
        else SKY
        if episode.slipped(moved - 1)
        else PINK
        if episode.explored(moved - 1)
        else WHITE
    )
    overlay.states[cell] = state
    speed = speed_text(level, state) if level.kind == "racetrack" else ""
    overlay.marks[cell] = Mark("@", colour, "all", speed or "@")
    return cell


def flips(replay: Replay) -> list[int]:
    """The steps shown so far whose update changed a best action."""
    if replay.episode.settings.policy:
        return []
    times = replay.order[: replay.updated]
    updates = replay.episode.updates[times[-_FLIPS_SHOWN:]]
    changed = np.flatnonzero(updates["best_before"] != updates["best_after"])
    return list(times[-_FLIPS_SHOWN:][changed].tolist())


def chart_marks(replay: Replay) -> dict[int, Mark]:
    """By row of Q."""
    rows = replay.episode.steps["observation"].tolist()
    marks = {row: Mark("•", blend(WHITE, BLACK, 0.3)) for row in rows[: replay.moved]}
    current = int(replay.episode.level.model.observations[replay.state])
    marks[current] = Mark("@", WHITE) if replay.updating is None else Mark("«", GOLD)
    return marks | {rows[t]: Mark("!", PINK) for t in flips(replay)}
