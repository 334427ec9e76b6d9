"""An episode on a board, as of one beat of its replay: the agent, its path, and the return flowing back."""

from mcterm.learning.trace import Trace
from mcterm.live.replay import Replay
from mcterm.render.board.overlay import Mark, Overlay
from mcterm.render.drawings.board import BoardDrawing
from mcterm.render.views import arrows
from mcterm.support.text import short
from mcterm.worlds.model import MISHAPS, Event

TRAIL_STEPS = 24
_UPDATES_LOOKED_BACK = 12
MISHAP = Mark("✖", "bad", is_chip=True)


def add_episode(overlay: Overlay, replay: Replay, drawing: BoardDrawing) -> int:
    """Returns the cell that the eye should follow."""
    trace, update, board = replay.trace, replay.update, drawing.board
    if update is not None and not trace.settings.bootstraps:
        _add_backward_pass(overlay, trace, update.t, drawing)
    else:
        _add_trail(overlay, trace, replay.moved, drawing)
    agent_cell = _add_agent(overlay, trace, replay.moved, drawing)
    for changed in trace.updates[max(replay.updated - _UPDATES_LOOKED_BACK, 0) : replay.updated]:
        if changed.change and changed.changed_best_action:
            arrow = arrows(trace.level.glyphs, changed.change.policy_after, 1)
            overlay.marks[int(board.cell_of[trace.moves[changed.t].state])] = Mark(
                arrow, "good", is_chip=True
            )
    if not update:
        return agent_cell
    cell, name = int(board.cell_of[replay.state]), trace.settings.algorithm.target_name
    overlay.states[cell] = replay.state
    colour = "reward" if update.change else "wall"
    overlay.marks[cell] = Mark(name, colour, label=f"{name}={short(update.sample, 4)}")
    if cell == agent_cell and not trace.settings.bootstraps:
        overlay.actors.clear()  # it would stand on the very number that matters
    return cell


def _add_trail(overlay: Overlay, trace: Trace, end: int, drawing: BoardDrawing) -> None:
    """The last moves before `end`, fading with age."""
    for t in range(max(end - TRAIL_STEPS, 0), end):
        move, age = trace.moves[t], round((end - 1 - t) / TRAIL_STEPS, 1)
        link = drawing.link(move.state, move.action, trace.where(t), _colour_of_move(trace, t), age)
        (overlay.fresh_trail if t == end - 1 else overlay.trail).append(link)
        overlay.states[link.source] = move.state
        if trace.event(t) in MISHAPS and (t < end - 1 or trace.event(t) == Event.PIT):
            overlay.marks[link.target] = MISHAP


def _add_backward_pass(overlay: Overlay, trace: Trace, now: int, drawing: BoardDrawing) -> None:
    """The path that is still to be walked back, and in the return's colour the part that has been."""
    _add_trail(overlay, trace, now, drawing)
    for t in reversed(range(now, min(now + TRAIL_STEPS, len(trace.moves)))):
        move, age = trace.moves[t], round((t - now) / TRAIL_STEPS, 1)
        overlay.fresh_trail.append(drawing.link(move.state, move.action, trace.where(t), "reward", age))


def _add_agent(overlay: Overlay, trace: Trace, moved: int, drawing: BoardDrawing) -> int:
    """Returns its cell."""
    state = trace.moves[moved].state if moved < len(trace.moves) else trace.stopped_in
    stride, colour = None, "agent"
    if moved:
        t, move = moved - 1, trace.moves[moved - 1]
        stride = drawing.stride(move.state, move.action, trace.where(t), trace.event(t), trace.slipped(t))
        colour = _colour_of_move(trace, t)
    actor = drawing.actor(colour, "@", state, stride)
    overlay.actors.append(actor)
    if actor.speed is not None and state >= 0:
        overlay.states[actor.cell] = state
    return actor.cell


def _colour_of_move(trace: Trace, t: int) -> str:
    if trace.slipped(t):
        return "slip"
    return "explore" if trace.moves[t].explored else "agent"
