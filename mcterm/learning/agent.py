"""An agent: its settings, what it has learned, and the ways to make it learn more."""

import hashlib
import time
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from mcterm.learning import kernel, tables
from mcterm.learning.defaults import changed, resolve
from mcterm.learning.episode import Episode
from mcterm.learning.history import BINS, History, Mark, halve
from mcterm.learning.policies import best_of, fixed_policy, given_steps
from mcterm.learning.settings import Settings, check_together, parse, parse_all
from mcterm.support import limits
from mcterm.support.arrays import Bools, Floats, Ints, Records, from_masks, members, to_masks
from mcterm.support.errors import InputError, SettingError
from mcterm.support.files import PathLike
from mcterm.support.jit import compiled
from mcterm.worlds.level import Level

STEPS_PER_CALL = 2_000_000  # a few hundredths of a second, so that Ctrl+C and progress stay prompt
_SYMBOLS = {"epsilon": "ε", "gamma": "γ", "alpha": "α"}


class Agent:
    """A tabular learner. `settings` are those in docs/methods.md; any left out come from the level."""

    def __init__(self, level: Level, **settings: Any) -> None:
        if not isinstance(level, Level):
            raise InputError(f"Agent needs a level from mcterm.load_level, not a {type(level).__name__}.")
        policy = settings.get("policy")
        if policy is not None:
            settings["policy"] = str(policy) if isinstance(policy, str | Path) else "a given policy"
        chosen = resolve(level, settings)
        fixed = fixed_policy(level, chosen.policy if policy is None else policy) if chosen.policy else None
        self._begin(level, chosen, fixed)

    @classmethod
    def restored(cls, level: Level, values: dict[str, Any], fixed: Bools | None) -> "Agent":
        """An untrained agent with every setting given, so that no default, present or future, has a say."""
        unless_given: dict[str, Any] = {"policy": None, "sampling": "weighted"}
        settings = Settings(**unless_given | parse_all(values))
        check_together(settings, {})
        agent = cls.__new__(cls)
        agent._begin(level, settings, fixed)
        return agent

    def fresh(self, **changes: Any) -> "Agent":
        """An untrained agent with this one's level and settings."""
        return self.restored(
            self.level, self.settings.as_dict() | changes, self.greedy if self.settings.policy else None
        )

    def _begin(self, level: Level, settings: Settings, fixed: Bools | None) -> None:
        self.level = level
        self.settings = settings
        self.marks: list[Mark] = []
        self.seconds = 0.0
        self._q_is_shared = False

        legal = to_masks(level.model.legal)
        estimates = np.zeros(level.model.legal.size, tables.ESTIMATE)
        estimates["q"] = np.where(level.model.legal, self.settings.initial_q, -np.inf).ravel()
        best = legal.copy()
        clock = np.zeros(1, tables.CLOCK)
        digest = hashlib.sha256(str(self.settings.seed).encode()).digest()
        clock["luck"], clock["start_luck"] = np.frombuffer(digest[:16], "<u8")
        self.memory = tables.Memory(
            estimates=estimates,
            legal=legal,
            best=best,
            policy=best if fixed is None else to_masks(fixed) & legal,
            seen_in=np.zeros(len(estimates), np.int64),
            steps=np.zeros(self.settings.max_steps, tables.STEP),
            bins=np.zeros(BINS, tables.BIN),
            clock=clock,
        )

    def __repr__(self) -> str:
        return f"<Agent on {self.level.name!r}: {self.settings.title}, {self.episodes:,} episodes>"

    @property
    def estimates(self) -> Records:
        return self.memory.estimates.reshape(self.level.model.legal.shape)

    @property
    def q(self) -> Floats:
        """Q[state, action], with −∞ for illegal actions. It is live, and may be written to."""
        self._q_is_shared = True
        return self.estimates["q"]

    @q.setter
    def q(self, values: Any) -> None:
        try:
            self.q[...] = values
        except (TypeError, ValueError):
            raise InputError(f"q must be numbers in the shape {self.estimates.shape}.") from None
        self.review_q()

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
        self._sync()
        return from_masks(self.memory.policy, len(self.level.actions))

    def probabilities(self, state: Any) -> Floats:
        """π(·|state) for the next episode."""
        self._sync()
        row = self.level.row_of_observation(state)
        greedy, legal = int(self.memory.policy[row]), int(self.memory.legal[row])
        return np.array(
            [kernel.probability(greedy, legal, a, self.epsilon) for a in range(len(self.level.actions))]
        )

    def act(self, observation: Any, env: Any = None) -> int:
        """A greedy action's number. With a Gymnasium `env`, it is numbered that environment's way."""
        self._sync()
        action = self._ties.choice(members(self.memory.policy[self.level.row_of_observation(observation)]))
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
        self, last_episode: int, step_budget: int, stable_for: int = 0, trace: Records = tables.NO_TRACE
    ) -> int:
        """One call of the kernel: whole episodes, until any of the limits. Returns the last one's length."""
        self._sync()
        run, world, last_episode = (
            compiled(kernel.run_episodes),
            self._world,
            min(last_episode, self._make_room()),
        )
        started = time.perf_counter()
        rule = self._rule._replace(traced=True) if len(trace) else self._rule
        length = run(world, self.memory, rule, trace, last_episode, step_budget, stable_for)
        self.seconds += time.perf_counter() - started
        return length

    def warm_up(self) -> None:
        """Load or compile the kernel now. It learns nothing."""
        compiled(kernel.run_episodes)(self._world, self.memory, self._rule, tables.NO_TRACE, 0, 0, 0)

    def record_episode(self) -> Episode:
        """Learn from one more episode, and keep every step and update of it."""
        trace = np.zeros(self.settings.max_steps, tables.UPDATE)
        length = self.advance(self.episodes + 1, 1, trace=trace)
        steps, stopped_in = self.memory.steps[:length].copy(), int(self.memory.clock["stopped_in"][0])
        return Episode(self.level, self.settings, self.episodes, steps, trace[:length].copy(), stopped_in)

    def learn(self, episode: Iterable[tuple[Any, Any, float]]) -> None:
        """Update from your own finished episode of (state, action, reward)."""
        self._sync()
        given = given_steps(self.level, episode)
        if len(given):
            self._make_room()
            self._fit_steps(len(given))
            self._rule.epsilon_now[0] = self.epsilon
            compiled(kernel.learn_episode)(self.memory, self._rule, tables.NO_TRACE, given)

    def change(self, **changes: Any) -> None:
        """Change settings from the next episode on."""
        settings = changed(self.level, self.settings, changes, self.episodes)
        labels = [
            f"{_SYMBOLS.get(name, name)} {value}"
            for name, value in settings.unlike(self.settings).items()
            if name not in ("episodes", "sampling")
        ]
        if settings.gamma != self.settings.gamma or (settings.update == tables.WEIGHTED) != (
            self.settings.update == tables.WEIGHTED
        ):
            self.restart_averages()
        if settings.method != self.settings.method:
            self.__dict__.pop("_world", None)
        self.__dict__.pop("_rule", None)
        self.settings = settings
        self._fit_steps(settings.max_steps)
        if labels:
            self.mark_change(", ".join(labels))

    def mark_change(self, label: str) -> None:
        """Mark the curve, and count stability afresh: what held before says nothing of what follows."""
        self.marks.append(Mark(self.episodes, label))
        if self.stable_since:
            self.memory.clock["changed_at"] = self.episodes

    def restart_averages(self) -> None:
        """Under 1/N, let the next return replace Q. Q and the visit counts stay."""
        self.memory.estimates["weight"] = self.memory.estimates["variance"] = 0

    def save(self, path: PathLike) -> Path:
        from mcterm.learning.saves import save_agent

        self._sync()
        return save_agent(self, path)

    def review_q(self) -> None:
        """Take in Q values that were written from outside the kernel."""
        q, legal = self.estimates["q"], self.level.model.legal
        q[~legal] = -np.inf
        if not (np.abs(q) <= limits.ESTIMATE).sum() == legal.sum():
            raise InputError(f"Every legal action's Q must be finite and within ±{limits.ESTIMATE:g}.")
        self.memory.best[:] = to_masks(best_of(q))

    def _sync(self) -> None:
        if self._q_is_shared:
            self.review_q()

    def _make_room(self) -> int:
        """Returns the last episode that the history has room for."""
        shift = self.memory.clock["bin_shift"]
        if self.episodes == BINS << int(shift[0]):
            halve(self.memory.bins)
            shift += 1
        return BINS << int(shift[0])

    def _fit_steps(self, length: int) -> None:
        if length > len(self.memory.steps):
            self.memory = self.memory._replace(steps=np.zeros(length, tables.STEP))

    @cached_property
    def _world(self) -> tables.World:
        return tables.pack(self.level.model, self.settings.method == "exploring-starts")

    @cached_property
    def _rule(self) -> tables.Rule:
        settings = self.settings
        return tables.Rule(
            settings.update,
            False,
            settings.visits == "every",
            settings.method == "exploring-starts",
            settings.gamma,
            0.0 if settings.averages else float(settings.alpha),
            *settings.epsilon,
            epsilon_now=np.zeros(1),
            max_steps=np.uint64(settings.max_steps),
            actions=np.uint64(len(self.level.actions)),
        )
