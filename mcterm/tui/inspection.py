"""Which state and action are being looked into, and the two panels that show them."""

from mcterm.analysis.evaluation import Evaluation
from mcterm.live.session import Session
from mcterm.render.board.description import describe_tile
from mcterm.support.arrays import members
from mcterm.tui.widgets.inspector import Inspector
from mcterm.tui.widgets.returns_panel import ReturnsPanel
from mcterm.tui.worlds.base import WorldView


class Inspection:
    def __init__(self, session: Session, world: WorldView) -> None:
        self.inspector, self.returns = Inspector(), ReturnsPanel()
        self.chosen_action: int | None = None  # whose returns are shown, in place of the best one's
        self._session, self._world = session, world

    def show(self, evaluation: Evaluation) -> None:
        level, world = evaluation.snapshot.level, self._world
        state = world.state_at_place(level, self._session.replay(0))
        sampled_state, action, latest_return = self._sampled_pair()
        if state is None and level.board:
            name = f"cell {level.board.terrain.cell_name(world.place)}"
            self.inspector.describe(name, describe_tile(level, world.place))
        elif state is not None and self.inspector.room:
            lit = action if self.returns.room and state == sampled_state else None
            self.inspector.show(evaluation, int(level.model.observations[state]), lit)
        if self.returns.room and self._session.ready:  # until then, sampling would hold up the start
            self.returns.show(evaluation, sampled_state, action, latest_return)

    def choose_next_action(self) -> None:
        model = self._session.snapshots[0].level.model
        state, action, _ = self._sampled_pair()
        legal = model.legal[model.observations[state]].nonzero()[0].tolist()
        self.chosen_action = legal[(legal.index(action) + 1) % len(legal)]

    def _sampled_pair(self) -> tuple[int, int, float | None]:
        """The state and action whose returns to show, and any return that is reaching them just now.

        While the agent runs about, it is the world's usual state: a histogram that followed would flicker.
        """
        session, world = self._session, self._world
        snapshot, replay, is_following = session.snapshots[0], session.replay(0), world.selected is None
        if is_following and session.paused and replay and replay.update:
            latest_return = None if replay.trace.settings.bootstraps else replay.update.sample
            return replay.state, replay.trace.moves[replay.focus].action, latest_return
        level = snapshot.level
        state = world.state_at_place(level, replay)
        if state is None or (is_following and not session.paused):
            state = world.usual_state(level)
        observation, action = level.model.observations[state], self.chosen_action
        if action is None or not level.model.legal[observation, action]:
            action = members(snapshot.policy[observation])[0]
        return state, action, None
