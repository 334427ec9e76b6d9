"""What is drawn over a board or chart while an episode is replayed."""

from mcterm.learning.trace import Trace
from mcterm.live.replay import Replay
from mcterm.render.board import Overlay
from mcterm.render.cell import Mark
from mcterm.render.drawings import drawing_of
from mcterm.render.palette import BLACK, GOLD, PINK, RED, SKY, WHITE, blend
from mcterm.support.text import fitted
from mcterm.worlds.board import Board
from mcterm.worlds.model import Event

TRAIL_STEPS = 24
_UPDATES_LOOKED_BACK = 200
MISHAPS: dict[int, Mark] = {Event.FELL: Mark("✖", RED, "all"), Event.CRASHED: Mark("✖", RED, "all")}


def add_replay(overlay: Overlay, replay: Replay) -> int:
    """Returns the cell that the eye should follow."""
    trace, update, board = replay.trace, replay.update, replay.trace.level.board
    assert board
    flowing_back = update is not None and not trace.settings.bootstraps
    # As the return flows back, the trail is rolled up before it.
    trail_end = replay.focus if flowing_back and not replay.done else replay.moved
    _add_trail(overlay, trace, board, trail_end, flowing_back)
    for t in _moves_that_changed_best_actions(replay):
        overlay.marks[int(board.cell_of[trace.moves[t].state])] = Mark("!", PINK, "arrow")
    agent_cell = _add_agent(overlay, trace, board, replay.moved)
    if not update:
        return agent_cell
    cell = int(board.cell_of[replay.state])
    overlay.states[cell] = replay.state
    if update.changed_best_action:
        overlay.marks[cell] = Mark("!", PINK, "all")
    else:
        carried = f"G{fitted(update.sample, 4):>2}" if flowing_back else ""
        overlay.marks[cell] = Mark("«", GOLD, "all" if update.change else "band", carried)
    return cell


def chart_marks(replay: Replay) -> dict[int, Mark]:
    """By observation."""
    trace = replay.trace
    marks = {trace.observation(t): Mark("•", blend(WHITE, BLACK, 0.3)) for t in range(replay.moved)}
    current = int(trace.level.model.observations[replay.state])
    marks[current] = Mark("«", GOLD) if replay.update else Mark("@", WHITE)
    return marks | {trace.observation(t): Mark("!", PINK) for t in _moves_that_changed_best_actions(replay)}


def _add_trail(overlay: Overlay, trace: Trace, board: Board, end: int, flowing_back: bool) -> None:
    """The last moves before `end`, fading with age."""
    for t in range(max(end - TRAIL_STEPS, 0), end):
        state, age = trace.moves[t].state, round((end - 1 - t) / TRAIL_STEPS, 1)
        cell = int(board.cell_of[state])
        overlay.marks[cell] = Mark(*_look_of_move(trace, t), glow=0.55 - 0.45 * age)
        overlay.states[cell] = state
        if trace.event(t) in MISHAPS and not flowing_back:
            overlay.marks[trace.where(t)] = MISHAPS[trace.event(t)]


def _add_agent(overlay: Overlay, trace: Trace, board: Board, moved: int) -> int:
    """Returns its cell."""
    last = len(trace.moves) - 1
    if moved > last and trace.finished:
        fell = trace.event(last) == Event.PIT
        overlay.marks[trace.where(last)] = Mark("✖", RED, "all") if fell else Mark("★", GOLD, "all")
        return trace.where(last)
    state = trace.stopped_in if moved > last else trace.moves[moved].state
    cell = int(board.cell_of[state])
    colour = _look_of_move(trace, moved - 1)[1] if moved else WHITE
    overlay.states[cell] = state
    overlay.marks[cell] = Mark("@", colour, "all", drawing_of(trace.level).speed_text(state) or "@")
    return cell


def _look_of_move(trace: Trace, t: int) -> tuple[str, str]:
    """A glyph and a colour."""
    if trace.slipped(t):
        return "≈", SKY
    if trace.moves[t].explored:
        return "◆", PINK
    return "•", WHITE


def _moves_that_changed_best_actions(replay: Replay) -> list[int]:
    recent = replay.trace.updates[max(replay.updated - _UPDATES_LOOKED_BACK, 0) : replay.updated]
    return [update.t for update in recent if update.changed_best_action]
