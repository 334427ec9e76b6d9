"""An agent: its settings, what it has learned, and the ways to make it learn more."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from math import ceil
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from mcterm.learning import kernel, kernel_data
from mcterm.learning.history import BINS, History, Mark, halve, is_stable
from mcterm.learning.kernel_setup import kernel_settings, learner_state
from mcterm.learning.kernel_trace import events_of
from mcterm.learning.learner import Learner
from mcterm.learning.lending import Lender
from mcterm.learning.policies import given_steps, policy_of, with_policy_named
from mcterm.learning.resolution import resolve, revise
from mcterm.learning.saves import read_save, write_save
from mcterm.learning.settings import Settings, parse, shown
from mcterm.learning.snapshot import Snapshot
from mcterm.learning.state import AgentState, checked_q, copy_estimates, untrained_state
from mcterm.learning.trace import Move, Trace
from mcterm.support import limits
from mcterm.support.arrays import Bools, Floats, Ints, Records, best_of, from_masks, members, to_masks
from mcterm.support.errors import InputError, SettingError
from mcterm.support.files import PathLike, as_path
from mcterm.support.jit import compiled
from mcterm.worlds.from_gym import action_names
from mcterm.worlds.level import Level
from mcterm.worlds.model import Event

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
        elif settings or not isinstance(state, AgentState):
            raise InputError("Give settings by name, such as Agent(level, epsilon=0.1).")
        self.level = level
        self.settings = state.settings
        self.marks = list(state.marks)
        self.seconds = state.seconds
        self.known_saves = state.known_saves  # checksums of the saves that hold earlier stages of this run
        self._learner = learner_state(level, state)
        self._q_lender = Lender()
        self._worlds: dict[bool, kernel_data.World] = {}  # by whether episodes start anywhere
        self._kernel_settings = kernel_settings(level, self.settings)
        self._review_q()

    def __repr__(self) -> str:
        return f"<Agent on {self.level.name!a}: {self.settings.title!a}, {self.episodes:,} episodes>"

    def state(self) -> AgentState:
        """A copy of all that it has learned, with its settings and its place in the random streams."""
        self._take_in_writes()
        clock = self._learner.clock[0]
        return AgentState(
            settings=self.settings,
            fixed_policy=self._fixed_policy(),
            estimates=copy_estimates(self.estimates),
            rng_states=(int(clock["rng_state"]), int(clock["start_rng_state"])),
            bins=self._learner.bins.copy(),
            bin_shift=int(clock["bin_shift"]),
            episodes=self.episodes,
            changed_at=int(clock["changed_at"]),
            marks=tuple(self.marks),
            seconds=self.seconds,
            known_saves=self.known_saves,
        )

    def snapshot(self) -> Snapshot:
        self._take_in_writes()
        estimates, policy = copy_estimates(self.estimates), self._learner.policy.copy()
        return Snapshot(self.level, self.settings, estimates, policy, self.history, self.stable_since)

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
        """Q and the counts behind it, [observation, action]. It is live, and read-only."""
        view = self._estimates
        view.flags.writeable = False
        return view

    @property
    def _estimates(self) -> Records:
        return np.reshape(self._learner.estimates, self.level.model.legal.shape)

    @property
    def q(self) -> Floats:
        """Q[state, action], with −∞ for illegal actions. It is live, and may be written to."""
        return self._q_lender.lend(self._estimates["q"])

    @q.setter
    def q(self, values: Any) -> None:
        try:
            self.q[...] = values
        except (TypeError, ValueError):
            raise InputError(f"q must be numbers in the shape {self.estimates.shape}.") from None
        self._take_in_writes()

    @property
    def visits(self) -> Ints:
        return self.estimates["visits"]

    @property
    def episodes(self) -> int:
        return int(self._learner.clock["episodes"][0])

    @property
    def steps(self) -> int:
        return int(self._learner.bins["steps"].sum())

    @property
    def truncated(self) -> int:
        """Episodes cut off at the step cap."""
        return int(self._learner.bins["truncated"].sum())

    @property
    def stable_since(self) -> int | None:
        """The episode in which best actions, or a setting, last changed; None until Q first moves."""
        return int(self._learner.clock["changed_at"][0]) or None

    def stable_for(self, episodes: int) -> bool:
        return is_stable(self.episodes, self.stable_since, episodes)

    @property
    def epsilon(self) -> float:
        """ε for the next episode."""
        return self.settings.epsilon.at(self.episodes)

    @epsilon.setter
    def epsilon(self, value: float | str) -> None:
        self.change(epsilon=value)

    @property
    def alpha(self) -> float | str:
        return self.settings.alpha

    @alpha.setter
    def alpha(self, value: float | str) -> None:
        self.change(alpha=value)

    @property
    def gamma(self) -> float:
        return self.settings.gamma

    @gamma.setter
    def gamma(self, value: float) -> None:
        self.change(gamma=value)

    @property
    def history(self) -> History:
        width = 1 << int(self._learner.clock["bin_shift"][0])
        used = self._learner.bins[: ceil(self.episodes / width)]
        return History(used.copy(), width, self.episodes, tuple(self.marks))

    @property
    def greedy(self) -> Bools:
        """The actions, [state, action], of the greedy policy, or of the policy held fixed."""
        self._take_in_writes()
        return from_masks(self._learner.policy, len(self.level.actions))

    def probabilities(self, state: Any) -> Floats:
        """π(·|state) for the next episode."""
        observation = self.level.find_observation(state)
        self._take_in_writes_to([observation])
        greedy, legal = int(self._learner.policy[observation]), int(self._learner.legal[observation])
        return np.array(
            [kernel.probability(greedy, legal, a, self.epsilon) for a in range(len(self.level.actions))]
        )

    def act(self, observation: Any, env: Any = None) -> int:
        """A greedy action's number. With a Gymnasium `env`, it is numbered that environment's way."""
        index = self.level.find_observation(observation)
        self._take_in_writes_to([index])
        action = self._ties.choice(members(self._learner.policy[index]))
        if env is None:
            return action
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
        if until_stable is not None:
            _check_until_stable(until_stable)
        while self.episodes < last and not (until_stable and self.stable_for(until_stable)):
            self.advance(last, STEPS_PER_CALL, until_stable or 0)
            if progress:
                progress(self)
        return self

    def advance(self, last_episode: int, step_budget: int, stable_for: int = 0) -> None:
        """One call of the kernel: whole episodes, until any of the limits."""
        self._run_kernel(kernel_data.NO_TRACE, last_episode, step_budget, stable_for)

    def warm_up(self) -> None:
        """Load or compile the kernel now. It learns nothing."""
        compiled(kernel.run_episodes)(self._packed_world(), self._learner, self._kernel_settings, 0, 0, 0)

    def record_episode(self) -> Trace:
        """Learn from one more episode, and keep every move and update of it."""
        traced = np.zeros(self.settings.max_steps, kernel_data.TRACED)
        length = self._run_kernel(traced, self.episodes + 1, step_budget=1, stable_for=0)
        events = events_of(self.level.model, self.settings, self._learner.steps[:length], traced[:length])
        stopped_in = int(self._learner.clock["stopped_in"][0])
        return Trace(self.level, self.settings, self.episodes, events, stopped_in)

    def train_until_arrival(self, last_episode: int, step_budget: int) -> bool:
        """Learn until an episode reaches a goal, or until either limit. Returns whether one did."""
        traced = np.zeros(self.settings.max_steps, kernel_data.TRACED)
        while self.episodes < last_episode and step_budget > 0:
            length = self._run_kernel(traced, self.episodes + 1, step_budget=1, stable_for=0)
            if self.level.model.event.flat[traced["outcome"][length - 1]] == Event.ARRIVED:
                return True
            step_budget -= length
        return False

    def learn(self, episode: Iterable[tuple[Any, Any, float]]) -> None:
        """Update from your own finished episode of (state, action, reward)."""
        self._learn_given(given_steps(self.level, episode), kernel_data.NO_TRACE)

    def record_moves(self, moves: Sequence[Move]) -> Trace:
        """Learn from a finished episode that someone else played, and keep every update of it."""
        model = self.level.model
        observations = model.observations[[move.state for move in moves]].tolist()
        triples = [(seen, move.action, move.reward) for seen, move in zip(observations, moves, strict=True)]
        traced = np.zeros(len(moves), kernel_data.TRACED)
        traced["outcome"] = [np.ravel_multi_index(move.outcome, model.next.shape) for move in moves]
        traced["greedy"] = [1 << move.action for move in moves]  # none of them was a random move
        self._learn_given(np.array(triples, kernel_data.GIVEN_STEP), traced)
        events = events_of(model, self.settings, self._learner.steps[: len(moves)], traced)
        return Trace(self.level, self.settings, self.episodes, events)

    def _learn_given(self, given: Records, trace: Records) -> None:
        if not len(given):
            return
        self._take_in_writes_to(given["observation"])
        self._make_room()
        self._fit_steps(len(given))
        compiled(kernel.learn_episode)(*self._tracing_into(trace), given)

    def _tracing_into(self, trace: Records) -> tuple[kernel_data.LearnerState, kernel_data.KernelSettings]:
        if not len(trace):
            return self._learner, self._kernel_settings
        return self._learner._replace(trace=trace), self._kernel_settings._replace(traced=True)

    def change(self, **changes: Any) -> None:
        """Change settings from the next episode on."""
        self.adopt(revise(self.level, self.settings, changes, self.episodes))

    def adopt(self, settings: Settings) -> None:
        """Go on under settings that `resolution` has derived from the present ones."""
        old = self.settings
        self._take_in_writes()
        if self._needs_pessimism(settings) and not self._needs_pessimism(old):
            self._lower_q_to(settings.initial_q)
        elif settings.initial_q != old.initial_q:
            self._estimates["q"][self.visits == 0] = settings.initial_q
            self._review_q()
        if settings.restarts_averages_after(old):
            self._restart_averages()
        self.settings = settings
        self._kernel_settings = kernel_settings(self.level, settings)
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
            self._learner.clock["changed_at"] = self.episodes

    def save(self, path: PathLike) -> Path:
        target = as_path(path)
        self.known_saves |= {write_save(self.level, self.state(), target)}
        return target

    def _run_kernel(self, trace: Records, last_episode: int, step_budget: int, stable_for: int) -> int:
        """Returns the length of the last episode."""
        self._take_in_writes()
        run, world = compiled(kernel.run_episodes), self._packed_world()
        learner, settings = self._tracing_into(trace)
        last_episode = min(last_episode, self._make_room())
        started = time.perf_counter()
        length = run(world, learner, settings, last_episode, step_budget, stable_for)
        self.seconds += time.perf_counter() - started
        return length

    def _fixed_policy(self) -> Bools | None:
        return self.greedy if self.settings.policy else None

    def _needs_pessimism(self, settings: Settings) -> bool:
        return settings.algorithm.needs_pessimism(self.level, predicting=bool(settings.policy))

    def _restart_averages(self) -> None:
        """Under C/n, let the next return replace Q. Q and the visit counts stay."""
        self._learner.estimates["weight"] = self._learner.estimates["variance"] = 0

    def _lower_q_to(self, ceiling: float) -> None:
        """Move all of Q down by one amount, which keeps the greedy policy, until none is above `ceiling`."""
        q = self._estimates["q"]
        q -= max(q.max() - ceiling, 0)
        self._review_q()

    def _take_in_writes(self) -> None:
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
        q = checked_q(self._estimates["q"][observations], self.level.model.legal[observations])
        self._estimates["q"][observations] = q
        self._learner.best[observations] = to_masks(best_of(q))

    def _make_room(self) -> int:
        """Returns the last episode that the history has room for."""
        shift = self._learner.clock["bin_shift"]
        if self.episodes == BINS << int(shift[0]):
            halve(self._learner.bins)
            shift += 1
        return BINS << int(shift[0])

    def _fit_steps(self, length: int) -> None:
        if length > len(self._learner.steps):
            self._learner = self._learner._replace(steps=np.zeros(length, kernel_data.STEP))

    def _packed_world(self) -> kernel_data.World:
        starts_anywhere = self.settings.algorithm.starts_anywhere
        if starts_anywhere not in self._worlds:
            self._worlds[starts_anywhere] = kernel_data.pack(self.level.model, starts_anywhere)
        return self._worlds[starts_anywhere]


def require_agent(learner: Learner) -> Agent:
    if not isinstance(learner, Agent):
        raise InputError("That works only with mcterm's own agent, and this learner can only be watched.")
    return learner


def load_agent(path: PathLike) -> Agent:
    return Agent(*read_save(path))


def _check_until_stable(episodes: Any) -> None:
    if not (isinstance(episodes, int) and 0 < episodes <= limits.EPISODES):
        raise SettingError("until_stable", f"expected a whole number from 1, not {episodes!r}.")
