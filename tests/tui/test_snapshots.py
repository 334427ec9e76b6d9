"""After a deliberate change, look at the report and then run pytest with --snapshot-update."""

import pytest

from mcterm.tui.app import McTermApp
from tests.helpers import agent_on
from tests.tui.driving import Driver, paused


@pytest.mark.parametrize(("name", "keys"), [("cliff", "N"), ("blackjack", "N"), ("tiny", "nnnn")])
def test_screens(name, keys, snap_compare):
    app = McTermApp(paused(agent := agent_on(name).train(2000)))

    async def prepare(pilot):
        screen = Driver(app, pilot)
        await screen.until(lambda: screen.stage.session.trainer.ready)
        await screen.press("x", *keys)  # with the solver off, nothing depends on timing
        assert agent.episodes == 2001
        worker = screen.stage.session.evaluation_workers[0]
        worker.evaluation, worker.finding = type(screen.stage.evaluation(0)), lambda _: None
        screen.stage.redraw()

    assert snap_compare(app, terminal_size=(80, 24), run_before=prepare)
