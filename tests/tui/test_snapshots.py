"""After a deliberate change, look at the report and then run pytest with --snapshot-update."""

import pytest

from mcterm.tui.app import McTermApp
from tests.helpers import agent_on
from tests.tui.driving import Driver, paused


def is_evaluated(session):
    """Whether the exact values are those of the very policy on the screen."""
    (worker,), (shown,) = session.evaluation_workers, session.snapshots
    return worker._found.snapshot is shown and worker._found.target


@pytest.mark.parametrize(
    ("name", "keys", "optimum"),
    [("cliff", "N", -13), ("blackjack", "N", -0.043113), ("tiny", "nnnn", -3)],
    ids=["cliff", "blackjack", "tiny"],
)
def test_screens(name, keys, optimum, snap_compare):
    app = McTermApp(paused(agent := agent_on(name).train(2000)))

    async def prepare(pilot):
        screen = Driver(app, pilot)
        session = screen.top.session
        await screen.until(lambda: session.ready and is_evaluated(session))
        await screen.press(*keys)
        assert agent.episodes == 2001
        await screen.until(lambda: is_evaluated(session) and session.is_still)
        screen.top.redraw()
        assert screen.top.session.evaluation(0).optimal.value == pytest.approx(optimum, abs=1e-6)

    assert snap_compare(app, terminal_size=(80, 24), run_before=prepare)
