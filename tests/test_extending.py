"""A toy kind, method, view and learner, added as docs/architecture.md says, without touching the package."""

from dataclasses import replace
from pathlib import Path
from typing import ClassVar

import numpy as np
import pytest

import mcterm
from mcterm.learning.kernel_data import BIN
from mcterm.learning.methods import METHODS, Need, OnPolicy
from mcterm.learning.trace import Change, Estimate, Move, Trace, Update
from mcterm.render.views import VIEWS, View
from mcterm.worlds.board import Tile
from mcterm.worlds.header_fields import REWARD, number_between
from mcterm.worlds.kinds import KINDS
from mcterm.worlds.kinds.grid import GridLevel
from mcterm.worlds.level import Level
from mcterm.worlds.model import END, Event, Model
from tests.helpers import agent_on, level_of, run, run_json
from tests.tui.driving import watching


class Ladder(Level):
    """Climb a rung for −1, or jump off for nothing. The top pays a prize."""

    kind = "ladder"
    header_fields: ClassVar = {
        "rungs": number_between(1, 99, "from 1 to 99"),
        "prize": REWARD.with_default(10),
    }
    state_fields = ("rung",)

    def __init__(self, spec):
        super().__init__(spec)
        rungs = self.rule("rungs")
        leads_to, reward = np.full((rungs, 2, 1), END), np.zeros((rungs, 2, 1))
        leads_to[:-1, 0, 0] = np.arange(1, rungs)
        reward[:, 0], reward[-1, 0] = -1, self.rule("prize")
        self.actions, self.labels = ["climb", "jump"], np.arange(rungs)[:, None]
        self.model = Model(
            observations=np.arange(rungs),
            legal=np.ones((rungs, 2), bool),
            starts=np.array([0]),
            start_chance=np.ones(1),
            chance=np.ones((rungs, 2, 1)),
            next=leads_to,
            reward=reward,
            event=np.where(leads_to == END, Event.ARRIVED, Event.MOVED),
            where=np.zeros_like(leads_to),
        )


class Swamp(GridLevel):
    """A grid with a tile of its own, which the generic board draws."""

    kind = "swamp"
    standard_tiles: ClassVar = {**GridLevel.standard_tiles, "~": Tile("floor", -5)}


class Hopeful(OnPolicy):
    """Explores by optimism alone. Its update is one that the kernel has."""

    name = "hopeful"
    title = "hopeful MC"

    def needs(self, level, predicting, defaults):
        return {"epsilon": Need(0, "it is greedy"), "initial_q": Need(100, "it is hopeful")}


class Spread(View):
    name = "spread"
    meaning = "the best Q less the worst."

    def cells(self, subject, observations):
        cells = super().cells(subject, observations)
        return cells._replace(value=np.ptp(cells.q, axis=1), q=cells.q - cells.q.min(axis=1)[:, None])


class TwoAtOnce:
    """Not an Agent. On `S.G` it walks right twice, and then updates both steps, in the order taken."""

    def __init__(self):
        self.latest = agent_on(level_of("S.G"), alpha=1).snapshot()
        self.episodes = 0

    def warm_up(self):
        pass

    def stable_for(self, episodes):
        return False

    def snapshot(self):
        return self.latest

    def advance(self, last_episode, step_budget, stable_for=0):
        self.record_episode()

    def record_episode(self):
        self.episodes += 1
        estimates, right = self.latest.estimates.copy(), 1
        events = [Move(state, right, 0, -1.0) for state in (0, 1)]
        for t, g in ((0, -2.0), (1, -1.0)):
            after = Estimate(g, self.episodes, self.episodes, 0.0)
            events.append(Update(t, g + 1, g, Change(estimates["q"][t, right], g, 1.0, after, 2, 2)))
            estimates[t, right] = after
        history = replace(self.latest.history, episodes=self.episodes, bins=np.zeros(self.episodes, BIN))
        self.latest = replace(self.latest, estimates=estimates, policy=np.array([2, 2]), history=history)
        return Trace(self.latest.level, self.latest.settings, self.episodes, events)


def test_a_kind_with_no_picture_works_in_every_command_that_needs_none(monkeypatch):
    monkeypatch.setitem(KINDS, Ladder.kind, Ladder)
    Path("ladder.txt").write_text('kind = "ladder"\nrungs = 4\n---\n')
    assert run_json("solve ladder.txt")["value"] == pytest.approx(10 - 3)
    assert run_json("train ladder.txt --seed 0 --episodes 9000 --save run.npz")[
        "greedy_value"
    ] == pytest.approx(7)
    assert [run(f"export run.npz out.{suffix}").exit_code for suffix in ("csv", "png")] == [0, 0]
    assert run_json("grade ladder.txt out.csv")["mistakes"] == []
    assert run_json("show run.npz")["states"] == [0, 1, 2, 3]
    env = mcterm.make_env("ladder.txt")
    assert (env.reset()[0], env.step(0)[:2]) == (0, (1, -1))
    assert "no board" in run("play ladder.txt").stderr
    Path("wrong.txt").write_text('kind = "ladder"\nslip = 0.1\n---\n')
    assert "line 2: slip does not apply to a ladder level" in run("solve wrong.txt").stderr


async def test_a_kind_a_method_and_a_view_on_the_screen(monkeypatch):
    monkeypatch.setitem(KINDS, Swamp.kind, Swamp)
    monkeypatch.setitem(METHODS, Hopeful.name, Hopeful())
    monkeypatch.setitem(VIEWS, Spread.name, Spread())
    agent = agent_on(level_of("S~G", 'kind = "swamp"'), method="hopeful", alpha=1)
    assert (agent.epsilon, agent.q[0, 0]) == (0, 100)
    agent.learn(
        [((0, 0), action, -1) for action in ("up", "down", "left")]
        + [((0, 0), "right", -5), ((0, 1), "right", -1)]
    )
    async with watching(mcterm.load_agent(agent.save("run.npz"))) as screen:
        await screen.shows("title", "hopeful MC")
        await screen.shows("curve", "best possible −6")
        await screen.press("V")
        await screen.shows("caption", "the best Q less the worst.")
        assert "3.00" in screen.cell(0, 0)  # from −9 for up to −6 for right
    assert "3.00" in run("show run.npz --view spread").stdout


async def test_the_screen_shows_a_learner_that_is_not_ours():
    async with watching(TwoAtOnce()) as screen:
        await screen.press("n", "n", "n")
        await screen.shows("caption", "Q ← 0 + 1 × (−2 + 0) = −2")
        assert ("−2.0" in screen.cell(0, 0), "−1.0" in screen.cell(0, 1)) == (True, False)
        await screen.press("n")
        await screen.until(lambda: "−1.0" in screen.cell(0, 1))
        for key in "Esm":
            screen.top.clear_messages()
            await screen.press(key)
            await screen.shows("caption", "can only be watched")
        await screen.press("q")
    assert screen.app.parting_words == []
