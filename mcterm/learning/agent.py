"""An agent: its settings, what it has learned, and the ways to make it learn more."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from mcterm.learning import kernel, kernel_data
from mcterm.learning.episode import Episode
from mcterm.learning.history import BINS, History, Mark, halve
from mcterm.learning.lending import Lender
from mcterm.learning.needs import needs_pessimism
from mcterm.learning.policies import best_of, given_steps, policy_of, with_policy_named
from mcterm.learning.resolution import resolve, revise
from mcterm.learning.settings import Settings, parse, shown
from mcterm.learning.state import AgentState, copy_estimates, untrained_state
from mcterm.support import limits
from mcterm.support.arrays import Bools, Floats, Ints, Records, from_masks, members, to_masks
from mcterm.support.errors import InputError, SettingError
from mcterm.support.files import PathLike
from mcterm.support.jit import compiled
from mcterm.worlds.level import Level

STEPS_PER_CALL = 2_000_000  # a few hundredths of a second, so that Ctrl+C and progress stay prompt
_SYMBOLS = {"epsilon": "ε", "gamma": "γ", "alpha": "α"}
_ALL = slice(None)


class Agent:
    """A tabular learner. `settings` are those in docs/methods.md; any left out come from the level.

    Given a `state` in place of settings, it goes on from there.
    """

    def __init__(self, level: Level, state: AgentState | None = None, /, **settings: Any) -> None:
        if not isinstance(level, Level):
            raise InputError(f"Agent needs a level from mcterm.load_level, not a {type(level).__name__}.")
        if state is None:
            resolved = resolve(level, with_policy_named(settings))
            state = untrained_state(level, resolved, policy_of(level, resolved, settings))
        elif not isinstance(state, AgentState):
            raise InputError("Give settings by name, such as Agent(level, epsilon=0.1).")
        self.level = level
        self.settings = state.settings
        self.marks = list(state.marks)
        self.seconds = state.seconds
        self.known_saves: set[int] = set()  # checksums of the saves that hold earlier stages of this run
        self.memory = _memory_of(level, state)
        self._q_lender = Lender()
        self._world: kernel_data.World | None = None  # packed when it first learns
        self._rule = _rule_of(level, self.settings)
        self._review_q()

    def __repr__(self) -> str:
        return f"<Agent on {self.level.name!a}: {self.settings.title!a}, {self.episodes:,} episodes>"

    def state(self) -> AgentState:
        """A copy of all that it has learned, with its settings and its place in the random streams."""
        self.take_in_writes()
        clock = self.memory.clock[0]
        return AgentState(
            settings=self.settings,
            fixed_policy=self._fixed_policy(),
            estimates=copy_estimates(self.estimates),
            generator=(int(clock["luck"]), int(clock["start_rng_state"])),
            bins=self.memory.bins.copy(),
            bin_shift=int(clock["bin_shift"]),
            episodes=self.episodes,
            changed_at=int(clock["changed_at"]),
            marks=tuple(self.marks),
            seconds=self.seconds,
        )

    def fresh(self, seed: int | None = None) -> "Agent":
        """An untrained agent with this one's level and settings, and another seed if one is given."""
        settings = replace(self.settings, epsilon=self.settings.epsilon.beginning_at(0))
        if seed is not None:
            settings = replace(settings, seed=seed, choices={**settings.choices, "seed": seed})
        return Agent(self.level, untrained_state(self.level, settings, self._fixed_policy()))

    @property
    def notes(self) -> list[str]:
        """Which of the level's settings were set aside, and why."""
        return list(self.settings.notes)

    @property
    def estimates(self) -> Records:
        return self.memory.estimates.reshape(self.level.model.legal.shape)

    @property
    def q(self) -> Floats:
        """Q[state, action], with −∞ for illegal actions. It is live, and may be written to."""
        return self._q_lender.lend(self.estimates["q"])

    @q.setter
    def q(self, values: Any) -> None:
        try:
            self.q[...] = values
        except (TypeError, ValueError):
            raise InputError(f"q must be numbers in the shape {self.estimates.shape}.") from None
        self.take_in_writes()

    @property
    def visits(self) -> Ints:
        return self.estimates["visits"]

    @property
    def episodes(self) -> int:
        return int(self.memory.clock["episodes"][0])

    @property
    def steps(self) -> int:
        return int(self.memory.bins["steps"].sum())

    @property
    def truncated(self) -> int:
        """Episodes cut off at the step cap."""
        return int(self.memory.bins["truncated"].sum())

    @property
    def stable_since(self) -> int | None:
        """The episode in which best actions, or a setting, last changed; None until Q first moves."""
        return int(self.memory.clock["changed_at"][0]) or None

    def stable_for(self, episodes: int) -> bool:
        return self.stable_since is not None and self.episodes - self.stable_since >= episodes

    @property
    def epsilon(self) -> float:
        """ε for the next episode."""
        return self.settings.epsilon.at(self.episodes)

    @epsilon.setter
    def epsilon(self, value: float | str) -> None:
        self.change(epsilon=value)

    alpha = property(lambda self: self.settings.alpha, lambda self, value: self.change(alpha=value))
    gamma = property(lambda self: self.settings.gamma, lambda self, value: self.change(gamma=value))

    @property
    def history(self) -> History:
        width = 1 << int(self.memory.clock["bin_shift"][0])
        used = self.memory.bins[: -(-self.episodes // width)]
        return History(used.copy(), width, self.episodes, tuple(self.marks))

    @property
    def greedy(self) -> Bools:
        """The actions, [state, action], of the greedy policy, or of the policy held fixed."""
        self.take_in_writes()
        return from_masks(self.memory.policy, len(self.level.actions))

    def probabilities(self, state: Any) -> Floats:
        """π(·|state) for the next episode."""
        observation = self.level.find_observation(state)
        self._take_in_writes_to([observation])
        greedy, legal = int(self.memory.policy[observation]), int(self.memory.legal[observation])
        return np.array(
            [kernel.probability(greedy, legal, a, self.epsilon) for a in range(len(self.level.actions))]
        )

    def act(self, observation: Any, env: Any = None) -> int:
        """A greedy action's number. With a Gymnasium `env`, it is numbered that environment's way."""
        observation = self.level.find_observation(observation)
        self._take_in_writes_to([observation])
        action = self._ties.choice(members(self.memory.policy[observation]))
        if env is None:
            return action
        from mcterm.worlds.from_gym import action_names

        theirs, name = action_names(env) or self.level.actions, self.level.actions[action]
        if name not in theirs:
            raise InputError(f"The environment has no action {name}.")
        return theirs.index(name)

    @cached_property
    def _ties(self) -> Random:
        return Random(self.settings.seed)  # apart from the learner's stream, so acting changes no learning

    def train(
        self,
        episodes: int | None = None,
        until_stable: int | None = None,
        progress: Callable[["Agent"], object] | None = None,
    ) -> "Agent":
        """Learn for `episodes` more, or until the best actions have held for `until_stable`."""
        last = self.episodes + (self.settings.episodes if episodes is None else parse("episodes", episodes))
        if until_stable is not None and not (
            isinstance(until_stable, int) and 0 < until_stable <= limits.EPISODES
        ):
            raise SettingError("until_stable", f"expected a whole number from 1, not {until_stable!r}.")
        while self.episodes < last and not (until_stable and self.stable_for(until_stable)):
            self.advance(last, STEPS_PER_CALL, until_stable or 0)
            if progress:
                progress(self)
        return self

    def advance(
        self, last_episode: int, step_budget: int, stable_for: int = 0, trace: Records = kernel_data.NO_TRACE
    ) -> int:
        """One call of the kernel: whole episodes, until any of the limits. Returns the last one's length."""
        self.take_in_writes()
        run, world = compiled(kernel.run_episodes), self._packed_world()
        last_episode = min(last_episode, self._make_room())
        started = time.perf_counter()
        rule = self._rule._replace(traced=True) if len(trace) else self._rule
        length = run(world, self.memory, rule, trace, last_episode, step_budget, stable_for)
        self.seconds += time.perf_counter() - started
        return length

    def warm_up(self) -> None:
        """Load or compile the kernel now. It learns nothing."""
        compiled(kernel.run_episodes)(
            self._packed_world(), self.memory, self._rule, kernel_data.NO_TRACE, 0, 0, 0
        )

    def record_episode(self) -> Episode:
        """Learn from one more episode, and keep every step and update of it."""
        trace = np.zeros(self.settings.max_steps, kernel_data.UPDATE)
        length = self.advance(self.episodes + 1, 1, trace=trace)
        steps, stopped_in = self.memory.steps[:length].copy(), int(self.memory.clock["stopped_in"][0])
        return Episode(self.level, self.settings, self.episodes, steps, trace[:length].copy(), stopped_in)

    def learn(self, episode: Iterable[tuple[Any, Any, float]]) -> None:
        """Update from your own finished episode of (state, action, reward)."""
        given = given_steps(self.level, episode)
        if len(given):
            self._take_in_writes_to(given["observation"])
            self._make_room()
            self._fit_steps(len(given))
            self._rule.epsilon_now[0] = self.epsilon
            compiled(kernel.learn_episode)(self.memory, self._rule, kernel_data.NO_TRACE, given)

    def change(self, **changes: Any) -> None:
        """Change settings from the next episode on."""
        self.adopt(revise(self.level, self.settings, changes, self.episodes))

    def adopt(self, settings: Settings) -> None:
        """Go on under settings that `resolution` has derived from the present ones."""
        old = self.settings
        self.take_in_writes()
        if needs_pessimism(settings.task, self.level) and not needs_pessimism(old.task, self.level):
            self._lower_q_to(settings.initial_q)
        elif settings.initial_q != old.initial_q:
            self.estimates["q"][self.visits == 0] = settings.initial_q
            self._review_q()
        if settings.restarts_averages_after(old):
            self._restart_averages()
        if settings.method != old.method:
            self._world = None
        self.settings = settings
        self._rule = _rule_of(self.level, settings)
        self._fit_steps(settings.max_steps)
        labels = [
            f"{_SYMBOLS.get(name, name)} {shown(value)}"
            for name, value in settings.unlike(old).items()
            if name != "episodes"
        ]
        if labels:
            self.mark_change(", ".join(labels))

    def mark_change(self, label: str) -> None:
        """Mark the curve, and count stability afresh: what held before says nothing of what follows."""
        self.marks.append(Mark(self.episodes, label))
        if self.stable_since:
            self.memory.clock["changed_at"] = self.episodes

    def save(self, path: PathLike) -> Path:
        from mcterm.learning.saves import save_agent

        return save_agent(self, path)

    def _fixed_policy(self) -> Bools | None:
        return self.greedy if self.settings.policy else None

    def _restart_averages(self) -> None:
        """Under C/n, let the next return replace Q. Q and the visit counts stay."""
        self.memory.estimates["weight"] = self.memory.estimates["variance"] = 0

    def _lower_q_to(self, ceiling: float) -> None:
        """Move all of Q down by one amount, which keeps the greedy policy, until none is above `ceiling`."""
        q = self.estimates["q"]
        q -= max(q.max() - ceiling, 0)
        self._review_q()

    def take_in_writes(self) -> None:
        """Bring the best actions up to date with anything that the user has written to `q`."""
        if self._q_lender.may_be_written:
            self._review_q()
            self._q_lender.settle()

    def _take_in_writes_to(self, observations: list[int] | Ints) -> None:
        """The same for a few observations, at a cost that does not grow with the level."""
        if self._q_lender.may_be_written:
            self._review_q(observations)

    def _review_q(self, observations: list[int] | Ints | slice = _ALL) -> None:
        """Check Q values that did not come from the kernel, and find their best actions."""
        legal = self.level.model.legal[observations]
        q = np.where(legal, self.estimates["q"][observations], -np.inf)
        if not np.array_equal(np.abs(q) <= limits.ESTIMATE, legal):
            raise InputError(f"Every legal action's Q must be finite and within ±{limits.ESTIMATE:g}.")
        self.estimates["q"][observations] = q
        self.memory.best[observations] = to_masks(best_of(q))

    def _make_room(self) -> int:
        """Returns the last episode that the history has room for."""
        shift = self.memory.clock["bin_shift"]
        if self.episodes == BINS << int(shift[0]):
            halve(self.memory.bins)
            shift += 1
        return BINS << int(shift[0])

    def _fit_steps(self, length: int) -> None:
        if length > len(self.memory.steps):
            self.memory = self.memory._replace(steps=np.zeros(length, kernel_data.STEP))

    def _packed_world(self) -> kernel_data.World:
        if self._world is None:
            self._world = kernel_data.pack(self.level.model, self.settings.algorithm.starts_anywhere)
        return self._world


def _memory_of(level: Level, state: AgentState) -> kernel_data.LearnerState:
    """The kernel's arrays. The best actions are still to be worked out."""
    legal = to_masks(level.model.legal)
    best = legal.copy()
    clock = np.array(
        [(*state.generator, state.episodes, state.changed_at, state.bin_shift, 0)], kernel_data.CLOCK
    )
    return kernel_data.LearnerState(
        estimates=copy_estimates(state.estimates).ravel(),
        legal=legal,
        best=best,
        policy=best if state.fixed_policy is None else to_masks(state.fixed_policy) & legal,
        seen_in=np.zeros(state.estimates.size, np.int64),
        steps=np.zeros(state.settings.max_steps, kernel_data.STEP),
        bins=state.bins.copy(),
        clock=clock,
    )


def _rule_of(level: Level, settings: Settings) -> kernel_data.Rule:
    return kernel_data.Rule(
        update=settings.update,
        traced=False,
        every_visit=settings.visits == "every",
        exploring_starts=settings.algorithm.starts_anywhere,
        gamma=settings.gamma,
        alpha=0.0 if settings.alpha_scale else float(settings.alpha),
        alpha_scale=settings.alpha_scale or 1.0,
        epsilon_start=settings.epsilon.start,
        epsilon_end=settings.epsilon.end,
        epsilon_over=settings.epsilon.over,
        epsilon_since=settings.epsilon.since,
        epsilon_now=np.zeros(1),
        max_steps=np.uint64(settings.max_steps),
        actions=np.uint64(len(level.actions)),
    )
