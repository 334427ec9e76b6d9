"""Says what is wrong with a run, and what would help. Every level is held to the same thresholds."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mcterm.analysis.appraisal import Appraisal
from mcterm.learning.agent import Agent
from mcterm.learning.snapshot import Snapshot
from mcterm.learning.transfer import carried_over
from mcterm.support import limits
from mcterm.support.arrays import Ints
from mcterm.support.text import number
from mcterm.worlds.board import Tile
from mcterm.worlds.loading import build

EPISODES_BEFORE_COUNTING = 50
EPISODES_BEFORE_JUDGING = 200
VISITS_TO_TRY_EVERYTHING = 100  # to one state; before that, exploring may just not have had its turn
POOR = 0.1  # of the level's scale of returns


@dataclass(frozen=True)
class Fix:
    label: str
    changes: dict[str, Any] = field(default_factory=dict)
    pit_reward: float | None = None

    def apply(self, agent: Agent) -> Agent:
        if self.pit_reward is not None:
            plan = agent.level.plan
            pits = {
                symbol: Tile("pit", self.pit_reward)
                for symbol, tile in plan.legend.items()
                if tile.role == "pit"
            }
            agent = carried_over(agent, build(replace(plan, tiles=plan.tiles | pits)))
        agent.change(**self.changes)
        return agent

    @property
    def advice(self) -> str:
        if self.pit_reward is not None:
            return f"Give pits a reward of {number(self.pit_reward)} under [tiles]."
        return "Try " + " ".join(
            f"--{name.replace('_', '-')} {value}" for name, value in self.changes.items()
        )


@dataclass(frozen=True)
class Finding:
    kind: str
    message: str
    fix: Fix | None = None  # None: it is news, not a complaint


def findings(appraisal: Appraisal) -> list[Finding]:
    """Causes come before their symptoms."""
    snapshot = appraisal.snapshot
    checks: list[Callable[[Appraisal], Finding | None]] = []
    if snapshot.episodes >= EPISODES_BEFORE_COUNTING:
        checks += [_no_reward, _cut_off]
    # While ε is still on its way down, a poor policy is part of the plan.
    schedule = snapshot.settings.epsilon
    settled = snapshot.episodes >= max(EPISODES_BEFORE_JUDGING, schedule.since + schedule.over)
    if settled and not snapshot.settings.policy and appraisal.optimal and appraisal.greedy:
        checks += [_pit, _held_down, _untried, _unsettled, _loop] if _is_poor(appraisal) else [_pit]
    found = [finding for check in checks if (finding := check(appraisal))]
    return found or [finding for finding in [_stable(appraisal)] if finding]


def _scale(appraisal: Appraisal) -> float:
    assert appraisal.optimal
    optimum = abs(appraisal.optimal.value)
    return max(optimum, 0.1 * min(1.0, float(np.abs(appraisal.snapshot.level.model.reward).max())))


def _is_poor(appraisal: Appraisal) -> bool:
    assert appraisal.optimal and appraisal.greedy
    trapped = len(appraisal.greedy.loop) and not len(appraisal.optimal.loop)
    return bool(trapped or appraisal.optimal.value - appraisal.greedy.value > POOR * _scale(appraisal))


def _rows_met(appraisal: Appraisal) -> Ints:
    assert appraisal.greedy
    return np.unique(appraisal.snapshot.level.model.rows[appraisal.greedy.met])


def _longer_cap(snapshot: Snapshot, times: int) -> Fix:
    cap = min(snapshot.settings.max_steps * times, limits.MAX_STEPS)
    return Fix(f"cap {cap:,}", {"max_steps": cap})


def _cap_is_to_blame(snapshot: Snapshot) -> bool:
    settings, model = snapshot.settings, snapshot.level.model
    return bool(settings.policy or settings.max_steps < 3 * model.steps_to_goal[model.starts].max())


def _wider_search(snapshot: Snapshot) -> Fix:
    settings, model = snapshot.settings, snapshot.level.model
    if settings.method == "exploring-starts" or settings.policy:
        if _cap_is_to_blame(snapshot):
            return _longer_cap(snapshot, 4)
        # The way spreads out from the goal a cell at a time, and a longer cap would only slow it.
        episodes = min(8 * max(snapshot.episodes, settings.episodes), limits.EPISODES)
        return Fix(f"{episodes:,} episodes", {"episodes": episodes})
    changes: dict[str, Any] = {"method": "exploring-starts", "epsilon": 0}
    if settings.averages:
        changes["alpha"] = 0.005 if model.chance.shape[2] > 1 else 0.05
    return Fix("exploring starts", changes)


def _no_reward(appraisal: Appraisal) -> Finding | None:
    snapshot = appraisal.snapshot
    if snapshot.history.total("wins") or snapshot.history.total("losses"):
        return None
    return Finding(
        "no-reward", "No reward seen yet, so there is nothing to learn from.", _wider_search(snapshot)
    )


def _cut_off(appraisal: Appraisal) -> Finding | None:
    snapshot = appraisal.snapshot
    share, cap = snapshot.history.recent().truncated, snapshot.settings.max_steps
    if share <= 0.5:
        return None
    fix = _longer_cap(snapshot, 10) if _cap_is_to_blame(snapshot) else _wider_search(snapshot)
    return Finding("cut-off", f"{share:.0%} of episodes are cut off at {cap:,} steps.", fix)


def _pit(appraisal: Appraisal) -> Finding | None:
    snapshot, plan = appraisal.snapshot, appraisal.snapshot.level.plan
    if appraisal.pit_chance < 0.9:
        return None
    if appraisal.optimal_pit_chance < 0.5:
        return Finding(
            "pit", "It has learned to end in a pit: the goal seems too far.", _wider_search(snapshot)
        )
    ruin = min(plan.step_reward, -1) * max(100, len("".join(plan.rows)))
    pit_rewards = [
        plan.reward_for(t) for s, t in plan.legend.items() if t.role == "pit" and s in "".join(plan.rows)
    ]
    if plan.step_reward < 0 and plan.kind != "table" and max(pit_rewards) > ruin >= -limits.REWARD:
        return Finding(
            "pit", "It ends in a pit: dying costs less than walking.", Fix("costlier pits", {}, ruin)
        )
    return None


def _held_down(appraisal: Appraisal) -> Finding | None:
    snapshot, target = appraisal.snapshot, appraisal.target
    if not snapshot.settings.averages or snapshot.settings.off_policy or not target:
        return None
    rows = _rows_met(appraisal)
    estimates = snapshot.estimates[rows]
    passed_over = target.greedy[rows] & ~snapshot.greedy(rows) & (estimates["weight"] >= 10)
    gaps = np.subtract(target.q[rows], estimates["q"], out=np.zeros(estimates.shape), where=passed_over)
    unit = min(1.0, float(np.abs(snapshot.level.model.reward).max()))
    luck = unit * (0.25 + 4 / np.sqrt(estimates["weight"].clip(1)))  # what chance alone could account for
    index, action = divmod(int((gaps - luck).argmax()), gaps.shape[1])
    if gaps[index, action] < 0.5 * _scale(appraisal) + luck[index, action]:
        return None
    reads, worth = number(estimates["q"][index, action], 3), number(target.q[rows[index], action], 3)
    return Finding(
        "held-down", f"Early returns hold an average at {reads}, not {worth}.", Fix("α 0.02", {"alpha": 0.02})
    )


def _untried(appraisal: Appraisal) -> Finding | None:
    snapshot, rows = appraisal.snapshot, _rows_met(appraisal)
    visits = snapshot.estimates["visits"][rows]
    familiar = visits.sum(axis=1, keepdims=True) >= VISITS_TO_TRY_EVERYTHING
    count = int(((visits == 0) & familiar & snapshot.level.model.legal[rows]).sum())
    if not count:
        return None
    timid = snapshot.epsilon < 0.1 and snapshot.settings.method == "on-policy"
    fix = Fix("ε 0.3", {"epsilon": 0.3}) if timid else _wider_search(snapshot)
    return Finding("untried", f"Actions on its route that it has never tried: {count:,}.", fix)


def _unsettled(appraisal: Appraisal) -> Finding | None:
    snapshot, rows = appraisal.snapshot, _rows_met(appraisal)
    if snapshot.settings.averages or (snapshot.stable_since or 0) < 0.9 * snapshot.episodes:
        return None
    alpha, estimates = float(snapshot.settings.alpha), snapshot.estimates[rows]
    # The running variance leaves out the newest return's share, which is most of it when α is large.
    wobble = np.sqrt(estimates["variance"] * alpha / (2 - alpha) / max(1 - alpha, 0.01))
    noisy = np.average(wobble, weights=estimates["visits"] + 1e-9) > POOR * _scale(appraisal)
    if alpha < 0.02 or not (noisy or alpha == 1):
        return None
    smaller = float(f"{alpha / 20:.1g}")
    return Finding(
        "unsettled",
        f"α {alpha:g} is too large: Q jumps with every return.",
        Fix(f"α {smaller:g}", {"alpha": smaller}),
    )


def _loop(appraisal: Appraisal) -> Finding | None:
    assert appraisal.greedy
    level = appraisal.snapshot.level
    if not len(loop := appraisal.greedy.loop):
        return None
    place = level.state_name(level.model.rows[loop[0]])
    return Finding("loop", f"The greedy policy loops for ever at {place}.", _wider_search(appraisal.snapshot))


def _stable(appraisal: Appraisal) -> Finding | None:
    snapshot, since = appraisal.snapshot, appraisal.snapshot.stable_since
    if snapshot.settings.policy or not since or snapshot.episodes - since < max(100, snapshot.episodes // 5):
        return None
    verdict = ""
    if appraisal.greedy and appraisal.optimal:
        if len(appraisal.greedy.loop) > len(appraisal.optimal.loop):
            return None  # stuck, which is no good news
        got, best = appraisal.greedy.value, appraisal.optimal.value
        verdict = f": worth {number(got)}, " + (
            "the optimum" if np.isclose(got, best, atol=0) else f"against {number(best)} at best"
        )
    return Finding("stable", f"Stable since episode {since:,}{verdict}.")
