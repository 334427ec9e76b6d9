"""The table of learning methods. Section numbers are those of Sutton and Barto, second edition."""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import Any, NamedTuple, Protocol

import numpy as np

from mcterm.learning import kernel_data
from mcterm.learning.defaults import ALPHA
from mcterm.support import limits
from mcterm.worlds.level import Level

SAMPLE_AVERAGE = "1/n"


class Options(Protocol):
    """The settings that shape a method's update."""

    @property
    def alpha(self) -> float | str: ...
    @property
    def alpha_scale(self) -> float | None: ...
    @property
    def visits(self) -> str: ...
    @property
    def sampling(self) -> str: ...
    @property
    def policy(self) -> str | None: ...


class Need(NamedTuple):
    """A setting that a method cannot work without. These are all that a choice of method moves."""

    value: Any  # takes the place of the default
    reason: str
    accepts: Callable[[Any], bool] = lambda value: True  # a value that was written for another method


class Job(Enum):
    """What a line of pseudocode does, so that a replay can light it."""

    PLAY = auto()
    RETURN = auto()
    VISIT = auto()
    UPDATE = auto()
    IMPROVE = auto()
    OTHER = auto()


Pseudocode = list[tuple[Job, str]]


class Method:
    """What the rest of mcterm may ask of a method. Its arithmetic is in the kernel."""

    name: str  # as users type it
    title: str  # may name a setting in braces
    summary: str  # what sets it apart, in a few plain words
    explanation: str  # the same for someone who has not met it, in two lines of the screen at most
    starts_anywhere = False  # episodes begin at a random state and action
    off_policy = False  # returns are weighted by importance sampling
    bootstraps = False  # Q moves towards other estimates after each step, not towards whole returns
    aims_past_exploring = False  # Q converges to the values of the greedy policy, not the ε-greedy one
    can_predict = True
    unused_settings: tuple[str, ...] = ("sampling",)
    target_name = "G"

    def kernel_update(self, options: Options) -> int:
        raise NotImplementedError

    def pseudocode(self, options: Options) -> Pseudocode:
        raise NotImplementedError

    def usual_rival(self, predicting: bool) -> str:
        """The name of a method that makes a telling duel with it."""
        return Sarsa.name if predicting else QLearning.name

    def averages_by_weight(self, options: Options) -> bool:
        """Whether a return counts for its importance-sampling weight, and not for 1."""
        return False

    def needs(self, level: Level, predicting: bool, defaults: Mapping[str, Any]) -> dict[str, Need]:
        """By the name of the setting."""
        if predicting:
            return {"epsilon": _no_exploring("exploring would change the policy to predict")}
        return {}

    def needs_pessimism(self, level: Level, predicting: bool) -> bool:
        """Whether it cannot correct a Q value that is too high."""
        return False


class OnPolicy(Method):
    """Section 5.4."""

    name = "on-policy"
    title = "{visits}-visit MC"
    summary = "learns from whole episodes"
    explanation = "Monte Carlo: it plays to the end, and each move learns the return that really followed."

    def kernel_update(self, options: Options) -> int:
        return kernel_data.ON_POLICY

    def needs(self, level: Level, predicting: bool, defaults: Mapping[str, Any]) -> dict[str, Need]:
        needs = super().needs(level, predicting, defaults)
        if predicting:
            needs["alpha"] = Need(SAMPLE_AVERAGE, "a fixed policy has no early returns to forget")
        return needs

    def pseudocode(self, options: Options) -> Pseudocode:
        walk = _backward_pass(options, _count_line(options), _update_line(options, "G"))
        return [(Job.PLAY, self._play_line(options)), (Job.OTHER, "G ← 0; walk it back:"), *_indented(walk)]

    def _play_line(self, options: Options) -> str:
        return "play an episode by π" if options.policy else "play an episode ε-greedily"


class ExploringStarts(OnPolicy):
    """Section 5.3."""

    name = "exploring-starts"
    title = "MC with exploring starts"
    summary = "starts anywhere, then is greedy"
    explanation = "Monte Carlo, but each episode starts with a random cell and move, so all get tried."
    starts_anywhere = True

    def needs(self, level: Level, predicting: bool, defaults: Mapping[str, Any]) -> dict[str, Need]:
        greedy = {"epsilon": _no_exploring("exploring starts has to act greedily")}
        return greedy | super().needs(level, predicting, defaults)

    def _play_line(self, options: Options) -> str:
        return "play an episode from any S, A"


class OffPolicy(OnPolicy):
    """Sections 5.5 to 5.7."""

    name = "off-policy"
    title = "off-policy MC, {sampling}"
    summary = "explores, but values greedy play"
    explanation = "Monte Carlo that explores, but weights its returns to learn what greedy play earns."
    off_policy = True
    aims_past_exploring = True
    unused_settings = ()

    def kernel_update(self, options: Options) -> int:
        return kernel_data.WEIGHTED if self.averages_by_weight(options) else kernel_data.ORDINARY

    def averages_by_weight(self, options: Options) -> bool:
        return options.sampling == "weighted"

    def needs(self, level: Level, predicting: bool, defaults: Mapping[str, Any]) -> dict[str, Need]:
        needs, model = super().needs(level, predicting, defaults), level.model
        behaviour = 1 if predicting else defaults["epsilon"]
        needs["epsilon"] = Need(behaviour, "off-policy learning has to explore", lambda e: e.keeps_exploring)
        if not predicting and model.is_random and defaults["alpha"] == ALPHA:
            needs["alpha"] = Need(0.0001, f"where moves slip, one lucky weight would swamp {ALPHA}")
        if self.needs_pessimism(level, predicting):
            worst_return = float(np.abs(model.reward).max()) * max(100, 10 * model.route_length)
            # Roughly the steps that a random walk takes to the goal.
            random_walk = 4 * int(model.reachable.sum()) * model.route_length
            long_cap = max(int(np.clip(round(random_walk, -3), 2000, 20_000)), defaults["max_steps"])
            needs["initial_q"] = Need(
                -min(worst_return, limits.REWARD),
                "off-policy control has to start from a low Q",
                lambda q: q < 0,
            )
            needs["max_steps"] = Need(
                long_cap, "off-policy control needs episodes to end", lambda cap: cap >= long_cap
            )
        return needs

    def needs_pessimism(self, level: Level, predicting: bool) -> bool:
        """Control learns only from the greedy end of an episode.

        So it never corrects an action that leads into a loop and looks too good. Where steps cost, both an
        untried action at Q = 0 and the last steps before the cap look too good.
        """
        return not predicting and level.model.wandering_costs

    def pseudocode(self, options: Options) -> Pseudocode:
        reweight = (Job.OTHER, "W ← W π(A|S)/b(A|S)")
        if self.averages_by_weight(options):
            count = "C ← C + W" if options.alpha == SAMPLE_AVERAGE else "C ← C faded + W"
            walk = _backward_pass(options, count, "Q ← Q + (W/C)(G − Q)")
            walk += [reweight, (Job.OTHER, "if W = 0: stop")]
        else:
            walk = [*_backward_pass(options, _count_line(options), _update_line(options, "WG")), reweight]
        return [
            (Job.PLAY, "play an episode by b"),
            (Job.OTHER, "G ← 0, W ← 1; walk it back:"),
            *_indented(walk),
        ]


class Sarsa(Method):
    """Section 6.4."""

    name = "sarsa"
    title = "Sarsa"
    summary = "learns from its next estimate"
    explanation = (
        "It bootstraps: each move learns at once, from its own guess about the move that it makes next."
    )
    bootstraps = True
    unused_settings = ("sampling", "visits")
    target_name = "T"
    _play_line = "take A; see R, S′; choose A′"
    _next_value = "Q(S′,A′)"

    def kernel_update(self, options: Options) -> int:
        return kernel_data.SARSA

    def usual_rival(self, predicting: bool) -> str:
        return OnPolicy.name

    def pseudocode(self, options: Options) -> Pseudocode:
        body = [
            (Job.PLAY, self._play_line),
            (Job.RETURN, f"T ← R + γ {self._next_value}"),
            (Job.UPDATE, _update_line(options, "T")),
            *_improvement(options),
        ]
        return [(Job.OTHER, "for each step:"), *_indented(body)]


class QLearning(Sarsa):
    """Section 6.5."""

    name = "q-learning"
    title = "Q-learning"
    summary = "learns from its best next estimate"
    explanation = "It bootstraps: each move learns at once, from its own guess about the best move after it."
    aims_past_exploring = True
    can_predict = False
    _play_line = "take A, ε-greedy; see R, S′"
    _next_value = "max Q(S′,·)"

    def kernel_update(self, options: Options) -> int:
        return kernel_data.Q_LEARNING


METHODS: dict[str, Method] = {
    method.name: method for method in (OnPolicy(), ExploringStarts(), OffPolicy(), Sarsa(), QLearning())
}


def _no_exploring(reason: str) -> Need:
    return Need(0, reason, lambda epsilon: epsilon.is_zero)


def _backward_pass(options: Options, count: str, update: str) -> Pseudocode:
    visit = [(Job.OTHER, count), (Job.UPDATE, update), *_improvement(options)]
    if options.visits == "first":
        visit = [(Job.VISIT, "if first visit to S, A:"), *_indented(visit)]
    return [(Job.RETURN, "G ← γG + R"), *visit]


def _count_line(options: Options) -> str:
    scale = options.alpha_scale
    if scale and scale > 1:
        return f"N ← N+1; α ← {scale:g}/({scale - 1:g}+N)"
    return "N ← N + 1"


def _update_line(options: Options, target: str) -> str:
    if options.alpha == SAMPLE_AVERAGE:
        return f"Q ← Q + ({target} − Q)/N"
    return f"Q ← Q + α({target} − Q)"


def _improvement(options: Options) -> Pseudocode:
    return [] if options.policy else [(Job.IMPROVE, "π(S) ← argmax Q(S,·)")]


def _indented(lines: Pseudocode) -> Pseudocode:
    return [(job, "  " + text) for job, text in lines]
