"""Says what is wrong with a run, and what would help. Every level is held to the same thresholds.

A run is judged against what its own settings aim for. An agent that explores rightly keeps away from a
cliff, so its greedy policy is not faulted for falling short of the optimum.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from mcterm.analysis import fixes
from mcterm.analysis.evaluation import Evaluation
from mcterm.analysis.fixes import Fix
from mcterm.learning.methods import SAMPLE_AVERAGE
from mcterm.learning.snapshot import Snapshot
from mcterm.support.arrays import Ints
from mcterm.support.text import number, plural

EPISODES_BEFORE_COUNTING = 50
EPISODES_BEFORE_JUDGING = 200
VISITS_TO_TRY_EVERYTHING = 100  # to one state; before that, exploring may just not have had its turn
POOR = 0.1  # of the level's scale of returns
_SETTINGS_THAT_CAN_SPOIL_A_RUN = {"epsilon", "alpha", "max_steps"}


@dataclass(frozen=True)
class Finding:
    topic: str
    message: str
    fix: Fix | None = None
    is_complaint: bool = True  # as against news

    @property
    def is_about_a_loop(self) -> bool:
        return self.topic == "loop"


Check = Callable[[Evaluation], Finding | None]


def findings(evaluation: Evaluation, ended: bool = False) -> list[Finding]:
    """Causes come before their symptoms. `ended` says that the run has stopped, whatever its budget."""
    snapshot = evaluation.snapshot
    if not snapshot.episodes:
        return []
    if farming := _farming(evaluation):
        return [farming]  # whatever else is wrong follows from it
    ended = ended or _episodes_since_change(snapshot) >= snapshot.settings.episodes
    checks: list[Check] = []
    if ended or _worth_judging_early(snapshot):
        checks += [_too_noisy, _no_reward, _cut_off]
        checks += [_unsettled, _held_down, _pit, _untried, _loop] if _is_short(evaluation) else [_pit]
    elif snapshot.episodes >= EPISODES_BEFORE_COUNTING and fixes.longer_cap(snapshot):
        checks += [_no_reward, _cut_off]
    found = _run(checks, evaluation)
    if ended:
        found += _run([_short, _estimate_off], evaluation)
    return found or _run([_on_target if ended else _stable], evaluation)


def _run(checks: Iterable[Check], evaluation: Evaluation) -> list[Finding]:
    return [finding for check in checks if (finding := check(evaluation))]


def _episodes_since_change(snapshot: Snapshot) -> int:
    marks = snapshot.history.marks
    return snapshot.episodes - marks[-1].episode if marks else snapshot.episodes


def _worth_judging_early(snapshot: Snapshot) -> bool:
    """Under the defaults, or while ε is on its way down, being lost at first is part of the plan."""
    settings = snapshot.settings
    return (
        bool(_SETTINGS_THAT_CAN_SPOIL_A_RUN & settings.choices.keys())
        and _episodes_since_change(snapshot) >= EPISODES_BEFORE_JUDGING
        and snapshot.episodes >= settings.epsilon.since + settings.epsilon.over
    )


def _scale(evaluation: Evaluation, value: float) -> float:
    """The size of return that a gap from `value` is measured by."""
    model = evaluation.snapshot.level.model
    rewards = model.reward[model.possible]
    if rewards.min() < 0 < rewards.max():  # wins and losses may all but cancel, as at Blackjack
        return max(abs(value), 0.1 * min(1.0, float(np.abs(rewards).max())))
    return abs(value)


def _is_short(evaluation: Evaluation) -> bool | None:
    """Whether the greedy policy is well short of its target. None if that is not known."""
    greedy, aim = evaluation.greedy, evaluation.aim
    if evaluation.snapshot.settings.policy or not greedy or not aim:
        return None
    trapped = len(greedy.loop) > 0 and len(aim.loop) == 0
    return trapped or aim.value - greedy.value > POOR * _scale(evaluation, aim.value) + 1e-12


def _observations_met(evaluation: Evaluation) -> Ints:
    assert evaluation.greedy
    return np.unique(evaluation.snapshot.level.model.observations[evaluation.greedy.met])


def _farming(evaluation: Evaluation) -> Finding | None:
    if not evaluation.endless_reward or evaluation.snapshot.settings.policy:
        return None
    return Finding("farming", "A reward can be collected for ever, so Q has no limit.", fixes.LOWER_GAMMA)


def _too_noisy(evaluation: Evaluation) -> Finding | None:
    settings = evaluation.snapshot.settings
    if not (settings.off_policy and not settings.averages_by_weight and _is_short(evaluation)):
        return None
    return Finding("noisy", "Ordinary importance sampling is too noisy to steer by.", fixes.WEIGHTED_SAMPLING)


def _no_reward(evaluation: Evaluation) -> Finding | None:
    snapshot = evaluation.snapshot
    if snapshot.history.total("wins") or snapshot.history.total("losses"):
        return None
    fix = fixes.wider_search(snapshot)
    return Finding("no-reward", "No reward seen yet, so there is nothing to learn from.", fix)


def _cut_off(evaluation: Evaluation) -> Finding | None:
    snapshot = evaluation.snapshot
    recent, cap = snapshot.history.recent(), snapshot.settings.max_steps
    if recent.truncated <= 0.5:
        return None
    message = f"{recent.truncated:.0%} of episodes are cut off at {cap:,} steps."
    aim = evaluation.target if snapshot.settings.policy else evaluation.aim
    never_ends = len(aim.loop) > 0 if aim else recent.episode_return > 0
    if never_ends:
        return None  # so it is meant to be cut off
    return Finding("cut-off", message, fixes.longer_cap(snapshot) or fixes.wider_search(snapshot))


def _pit(evaluation: Evaluation) -> Finding | None:
    snapshot = evaluation.snapshot
    if evaluation.pit_chance < 0.9 or snapshot.settings.policy:
        return None
    if evaluation.optimal_pit_chance < 0.5:
        message = "It has learned to end in a pit: the goal seems too far."
        return Finding("pit", message, fixes.wider_search(snapshot))
    if fix := fixes.costlier_pits(snapshot.level):
        return Finding("pit", "It ends in a pit: dying costs less than walking.", fix)
    return None


def _held_down(evaluation: Evaluation) -> Finding | None:
    snapshot, target = evaluation.snapshot, evaluation.target
    if snapshot.settings.alpha != SAMPLE_AVERAGE or snapshot.settings.off_policy or not target:
        return None
    assert evaluation.aim
    observations = _observations_met(evaluation)
    estimates = snapshot.estimates[observations]
    passed_over = target.greedy[observations] & ~snapshot.greedy(observations) & (estimates["weight"] >= 10)
    gaps = np.subtract(
        target.q[observations], estimates["q"], out=np.zeros(estimates.shape), where=passed_over
    )
    unit = min(1.0, float(np.abs(snapshot.level.model.reward).max()))
    luck = unit * (0.25 + 4 / np.sqrt(estimates["weight"].clip(1)))  # what chance alone could account for
    index, action = divmod(int((gaps - luck).argmax()), gaps.shape[1])
    if gaps[index, action] < 0.5 * _scale(evaluation, evaluation.aim.value) + luck[index, action]:
        return None
    reads, worth = number(estimates["q"][index, action], 3), number(target.q[observations[index], action], 3)
    return Finding(
        "held-down", f"Early returns hold an average at {reads}, not {worth}.", fixes.FALLING_ALPHA
    )


def _untried(evaluation: Evaluation) -> Finding | None:
    snapshot, observations = evaluation.snapshot, _observations_met(evaluation)
    visits = snapshot.estimates["visits"][observations]
    familiar = visits.sum(axis=1, keepdims=True) >= VISITS_TO_TRY_EVERYTHING
    count = int(((visits == 0) & familiar & snapshot.level.model.legal[observations]).sum())
    if not count:
        return None
    timid = snapshot.epsilon < 0.1 and not snapshot.settings.algorithm.starts_anywhere
    fix = Fix("ε 0.3", {"epsilon": 0.3}) if timid else fixes.wider_search(snapshot)
    return Finding("untried", f"It has never tried {plural(count, 'action')} along its route.", fix)


def _unsettled(evaluation: Evaluation) -> Finding | None:
    snapshot, observations = evaluation.snapshot, _observations_met(evaluation)
    if snapshot.settings.alpha_scale or (snapshot.stable_since or 0) < 0.9 * snapshot.episodes:
        return None
    if snapshot.epsilon == 0 and not snapshot.level.model.is_random:
        return None  # with no luck in its returns, Q moves only because the policy is still improving
    assert evaluation.aim
    alpha, estimates = float(snapshot.settings.alpha), snapshot.estimates[observations]
    # The running variance leaves out the newest return's share, which is most of it when α is large.
    wobble = np.sqrt(estimates["variance"] * alpha / (2 - alpha) / max(1 - alpha, 0.01))
    typical_wobble = np.average(wobble, weights=estimates["visits"] + 1e-9)
    if alpha < 0.02 or (alpha < 1 and typical_wobble <= POOR * _scale(evaluation, evaluation.aim.value)):
        return None
    return Finding("unsettled", f"α {alpha:g} is too large: Q jumps with every return.", fixes.FALLING_ALPHA)


def _loop(evaluation: Evaluation) -> Finding | None:
    assert evaluation.greedy and evaluation.aim
    snapshot, loop = evaluation.snapshot, evaluation.greedy.loop
    if not len(loop) or len(evaluation.aim.loop):
        return None
    place = snapshot.level.state_name(snapshot.level.model.observations[loop[0]])
    budget_is_spent = snapshot.episodes >= snapshot.settings.episodes
    fix = (fixes.full_budget(snapshot) if budget_is_spent else None) or fixes.wider_search(snapshot)
    return Finding("loop", f"The greedy policy loops for ever at {place}.", fix)


def _short(evaluation: Evaluation) -> Finding | None:
    """Said of every run that ends well short, whether or not a cause is known."""
    if not _is_short(evaluation):
        return None
    assert evaluation.greedy and evaluation.aim
    snapshot, algorithm = evaluation.snapshot, evaluation.snapshot.settings.algorithm
    worth, target = number(evaluation.greedy.value), number(evaluation.aim.value)
    gap = f"Well short of its target: worth {worth}, not {target}."
    if snapshot.level.has_fog and algorithm.bootstraps:
        return Finding("short", f"{gap} Fog misleads it.", fixes.MONTE_CARLO)
    if snapshot.level.has_fog:
        return Finding("short", f"{gap} That target may take sight.", fixes.full_budget(snapshot))
    if algorithm.off_policy and snapshot.level.model.is_random:
        return Finding(
            "short", f"{gap} Off-policy control has to discard most steps.", fixes.exploring_starts(snapshot)
        )
    fix = fixes.full_budget(snapshot) or fixes.usual_alpha(snapshot) or fixes.exploring_starts(snapshot)
    return Finding("short", gap, fix)


def _estimate_off(evaluation: Evaluation) -> Finding | None:
    """The same, for a prediction."""
    snapshot, target = evaluation.snapshot, evaluation.target
    if not snapshot.settings.policy or not target:
        return None
    estimate = snapshot.start_value()
    if np.isfinite(target.value) and abs(estimate - target.value) <= POOR * _scale(evaluation, target.value):
        return None
    message = f"Far from its target: it estimates {number(estimate)}, not {number(target.value)}."
    if not np.isfinite(target.value):
        return Finding("short", message, fixes.LOWER_GAMMA)
    if snapshot.history.recent().truncated > 0.01 and not snapshot.settings.bootstraps:
        return Finding("short", message, fixes.longer_cap(snapshot))
    return Finding("short", message, fixes.full_budget(snapshot))


def _stable(evaluation: Evaluation) -> Finding | None:
    snapshot, since = evaluation.snapshot, evaluation.snapshot.stable_since
    if snapshot.settings.policy or not since or snapshot.episodes - since < max(100, snapshot.episodes // 5):
        return None
    if _is_short(evaluation):
        return None  # stuck, which is no good news
    verdict = f": worth {_verdict(evaluation)}" if evaluation.greedy and evaluation.aim else ""
    return Finding("stable", f"Stable since episode {since:,}{verdict}.", is_complaint=False)


def _on_target(evaluation: Evaluation) -> Finding | None:
    if stable := _stable(evaluation):
        return stable
    if _is_short(evaluation) is None:
        return None
    return Finding("on-target", f"Its greedy policy is worth {_verdict(evaluation)}.", is_complaint=False)


def _verdict(evaluation: Evaluation) -> str:
    assert evaluation.greedy and evaluation.aim and evaluation.optimal
    value, best = evaluation.greedy.value, evaluation.optimal.value
    if np.isclose(value, best, atol=0):
        if len(evaluation.optimal.loop):
            return f"{number(value)}, the optimum, which never finishes"
        return f"{number(value)}, the optimum"
    if np.isclose(value, evaluation.aim.value, atol=0):
        return f"{number(value)}, as it should be at this ε"
    return f"{number(value)}, against {number(best)} at best"
