"""Grading tables: one in a call, or a class's on one level."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from mcterm.analysis.capped import capped_outcome
from mcterm.analysis.grade import Grade
from mcterm.analysis.scoring import Scorer
from mcterm.analysis.table import Holds, Table
from mcterm.analysis.table_numbers import doubts_about_numbers, errors_of, greedy_on_values
from mcterm.formats import better_fit
from mcterm.formats.policy_files import read_policy
from mcterm.formats.table_names import action_order
from mcterm.formats.tables import read_table
from mcterm.learning.level_settings import level_gamma
from mcterm.learning.policies import normalized
from mcterm.learning.resolution import resolve
from mcterm.learning.settings import parse
from mcterm.learning.sources import load_level
from mcterm.support import limits
from mcterm.support.arrays import Floats
from mcterm.support.errors import InputError, McTermError
from mcterm.support.text import number, printable, quoted, shell_word
from mcterm.worlds.level import Level
from mcterm.worlds.model import Event
from mcterm.worlds.similar import with_other_slip


def grade(
    level: Any,
    table: Any,
    actions: Any = None,
    gamma: float | None = None,
    policy: Any = None,
    max_steps: int | None = None,
    layout: str | None = None,
    holds: str | None = None,
) -> Grade:
    """The exact value of a table's policy, its mistakes, and the error of its numbers.

    With `policy`, its numbers are judged as a prediction of that policy. An export is graded as its run
    was: at its γ unless `gamma` is given, and by its fixed policy if it was a prediction.
    """
    loaded = load_level(level)
    typed = str(level) if isinstance(level, str | os.PathLike) else loaded.name
    return Grader(loaded, typed, actions, gamma, policy, max_steps, layout, holds).grade_in_full(table)


@dataclass(eq=False)
class Grader:
    """Its options are checked once, and the level is solved once for each γ."""

    level: Level
    typed_level: str  # as the user named it
    actions: Any = None
    gamma: Any = None
    policy: Any = None
    max_steps: Any = None
    layout: str | None = None
    holds: str | None = None
    map_flags: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.actions is not None:
            self.actions = ",".join(action_order(self.level, self.actions))
        if self.gamma is not None:
            self.gamma = parse("gamma", self.gamma)
        self.step_cap = resolve(self.level, {"max_steps": self.max_steps}).max_steps
        self.predicted: Floats | None = None
        self.predicts = ""
        self.notes: list[str] = []
        if self.policy is not None:
            self.predicted, self.notes = read_policy(self.level, self.policy, self.actions)
            is_named = isinstance(self.policy, str | os.PathLike)
            self.predicts = printable(self.policy) if is_named else "the given policy"
        self._scorers: dict[tuple[Level, float], Scorer] = {}

    def scorer(self, level: Level, gamma: float | None = None) -> Scorer:
        """At the γ that the user chose, or else this one, or else the level's."""
        gamma = next(each for each in (self.gamma, gamma, level_gamma(self.level)) if each is not None)
        return self._scorers.setdefault((level, gamma), Scorer(level, gamma))

    def grade(self, source: Any) -> Grade:
        level, model = self.level, self.level.model
        with ThreadPoolExecutor(1) as pool:
            if model.state_count > limits.EXACT_BY_DEFAULT_STATES:
                # Solving a large level takes as long as reading its table, and hardly needs the interpreter.
                usual = self.scorer(level)
                pool.submit(lambda: usual.optimal)
            table = read_table(level, source, self.actions, self.layout, self.holds)
            scorer = self.scorer(level, table.run.gamma)
            policy, predicts = self._policy_to_score(table, scorer.gamma)
            chain, graded = scorer.solved(policy)
            capped = capped_outcome(chain, self.step_cap)
        result = Grade(
            level=level,
            table=table,
            graded=graded,
            optimal=scorer.optimal,
            max_steps=self.step_cap,
            capped_value=capped.value,
            arrival_chance=capped.arrival_chance,
            arriving_starts=int(chain.can_end_in(model.event == Event.ARRIVED)[model.starts].sum()),
            errors=errors_of(level, table, graded if predicts else scorer.optimal),
            predicts=predicts,
            warnings=[*table.warnings, *doubts_about_numbers(level, table, scorer.gamma)],
            notes=[*self.notes, *_notes_on_its_run(level, table, scorer.gamma, self.predicts)],
        )
        if (fit := self._better_fit(source, scorer, result)) is None:
            return result
        command = self._command(source, fit)
        return replace(result, command=command, warnings=[f"{fit.reason} Run: {command}", *result.warnings])

    def grade_in_full(self, source: Any) -> Grade:
        """With notes on why the table's own script may see another score, which take more solving."""
        result = self.grade(source)
        if result.is_of_numbers:
            return result
        scorer = self.scorer(self.level, result.table.run.gamma)
        return replace(result, notes=[*result.notes, *_other_scores(scorer, result)])

    def _policy_to_score(self, table: Table, gamma: float) -> tuple[Floats, str]:
        """And its name, if that is a policy which the table only predicts."""
        if self.predicted is not None:
            if table.holds is Holds.POLICY:
                raise InputError(
                    "the table holds a policy, and --policy is for judging values. "
                    "Leave it out, or add --holds values or --holds q."
                )
            return self.predicted, self.predicts
        if table.v is not None:
            return normalized(greedy_on_values(self.level.model, table.v, gamma), self.level.model.legal), ""
        assert table.policy is not None
        return table.policy, table.run.predicts if table.run.has_policy else ""

    @cached_property
    def _similar_level(self) -> Level | None:
        if name := with_other_slip(self.level):
            with suppress(McTermError):  # Gymnasium may not be installed
                return load_level(name)
        return None

    def _better_fit(self, source: Any, scorer: Scorer, result: Grade) -> better_fit.BetterFit | None:
        table, value = result.table, result.greedy_value
        if result.is_of_numbers:
            if result.errors is None or table.run.predicts:
                return None
            exact = result.graded if result.predicts else result.optimal
            return better_fit.other_prediction(scorer, table, exact, result.errors.rms)
        if not better_fit.is_poor(scorer, value):
            return None
        fit = better_fit.other_order_or_layout(scorer, table, value)
        if (similar := self._similar_level) is None:
            return fit

        def read(order: str) -> Table:
            return read_table(similar, source, order, self.layout, self.holds)

        return better_fit.other_level(scorer, table, value, self.scorer(similar, scorer.gamma), read) or fit

    def _command(self, source: Any, fit: better_fit.BetterFit) -> str:
        """The same command, changed as the better fit needs."""
        flags = {
            "--actions": self.actions,
            "--gamma": None if self.gamma is None else f"{self.gamma:.12g}",
            "--policy": self.predicts or None,
            "--max-steps": self.max_steps,
            "--layout": self.layout,
            "--holds": self.holds,
        }
        if fit.level is None:
            flags |= {f"--{name}": value for name, value in self.map_flags.items()}
        words = [fit.level or self.typed_level, source if isinstance(source, str | os.PathLike) else "TABLE"]
        for flag, value in (flags | fit.flags).items():
            if value is not None:
                words += [flag, value]
        return printable("mcterm grade " + " ".join(map(shell_word, words)))


def _notes_on_its_run(level: Level, table: Table, gamma: float, chosen_policy: str) -> Iterator[str]:
    own, usual = table.run.gamma, level_gamma(level)
    if own is not None and own != gamma:
        yield f"It was learned at γ {own:g}. To score it there, add --gamma {own:g}"
    elif own is not None and own != usual:
        yield f"It is scored at γ {own:g}, where it was learned. For the level's own, add --gamma {usual:g}"
    if chosen_policy:
        return
    if table.run.has_policy:
        yield f"It predicts the fixed policy {quoted(table.run.predicts)}, so that policy is what is scored."
    elif table.run.predicts:
        yield "It predicts a fixed policy. This score is for acting greedily on its values instead."


def _other_scores(scorer: Scorer, result: Grade) -> Iterator[str]:
    level, table, value = result.level, result.table, result.greedy_value
    assert table.policy is not None
    for source, order in level.other_action_orders.items():
        if table.order_is_known or sorted(order) != sorted(level.actions):
            continue
        theirs = scorer.value(table.policy[:, [order.index(name) for name in level.actions]])
        if theirs > value + 1e-9:
            yield f"In {source}'s order it would score {number(theirs)}: try --actions {','.join(order)}"
    met = level.model.observations[result.graded.met]
    if ((table.policy[met] > 0).sum(axis=1) > 1).any():
        earliness = len(table.order) - np.array([table.order.index(name) for name in level.actions])
        first = np.where(result.graded.greedy, earliness, 0).argmax(axis=1)
        score = scorer.value(np.eye(len(level.actions))[first])
        if np.isnan(score) or number(score) == number(value):
            return
        if table.holds is Holds.Q:
            yield f"Ties are split evenly. Taking the first, as argmax does, would score {number(score)}."
        else:
            yield f"It is scored as it is. Always taking its likeliest action would score {number(score)}."
