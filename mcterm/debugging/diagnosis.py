"""Putting every check of a recording together."""

from contextlib import suppress
from dataclasses import dataclass, field
from math import isnan, nan
from statistics import median
from typing import Any

import numpy as np

from mcterm.analysis import exact
from mcterm.analysis.solution import Solution
from mcterm.debugging import conduct
from mcterm.debugging.choice_faults import faults_in_choices
from mcterm.debugging.choices import breaks_ties_to_first
from mcterm.debugging.comparison import is_close
from mcterm.debugging.exploration import Exploration, measure_exploration
from mcterm.debugging.faults import Fault
from mcterm.debugging.finding_q import FoundTable
from mcterm.debugging.naming import Names
from mcterm.debugging.observed import ObservedTable
from mcterm.debugging.recording import Recording
from mcterm.debugging.script_level import ScriptLevel, level_of
from mcterm.debugging.updates.arithmetic import Arithmetic, check_arithmetic
from mcterm.debugging.updates.numbers import script_numbers
from mcterm.learning.level_settings import level_gamma
from mcterm.support import limits
from mcterm.support.arrays import Bools, Floats, best_of
from mcterm.support.errors import InputError, NoExactAnswer
from mcterm.support.text import printable
from mcterm.worlds.level import Level

_CLEARLY_BETTER = 2  # episodes put right


@dataclass(eq=False)
class Diagnosis:
    table: ObservedTable
    world: ScriptLevel | None  # None: the environment has no model
    arithmetic: Arithmetic
    exploration: Exploration = field(default_factory=Exploration)
    faults: list[Fault] = field(default_factory=list)  # causes before their symptoms
    notes: list[str] = field(default_factory=list)
    greedy: Solution | None = None
    optimal: Solution | None = None
    argmax_value: float | None = None  # of its greedy policy if ties go to the first, where it breaks them so

    @property
    def recording(self) -> Recording:
        return self.table.recording

    @property
    def level(self) -> Level | None:
        return self.world.level if self.world else None

    @property
    def own_value(self) -> float | None:
        """Of the policy that the script itself would call greedy."""
        if self.argmax_value is not None:
            return self.argmax_value
        return self.greedy.value if self.greedy else None

    @property
    def learning_episodes(self) -> int:
        return sum(self.recording.sites[site].episodes for site in self.table.learning_sites)

    @property
    def gamma(self) -> float:
        """The script's if that is known, and otherwise the level's."""
        if self.arithmetic.gamma is not None:
            return self.arithmetic.gamma
        if named := script_numbers(self.table).named_gammas:
            return next(iter(named.values()))
        return level_gamma(self.level) if self.level else 1.0

    def settings(self) -> dict[str, Any]:
        """The nearest that mcterm's own learner has to the script's."""
        arithmetic, exploration, episodes = self.arithmetic, self.exploration, self.learning_episodes
        sites = [self.recording.sites[site] for site in self.table.learning_sites]
        cap = max(site.step_cap for site in sites) or self.recording.environment.step_limit
        initial = [value for value in self.table.initial if not isnan(value)]
        settings = {
            "method": arithmetic.method,
            "gamma": self.gamma,
            "alpha": arithmetic.alpha,
            "epsilon": exploration.late or 0.0,
            "initial_q": float(f"{median(initial):.3g}") if initial else 0.0,
            "max_steps": min(cap or 10_000, limits.MAX_STEPS),
            "episodes": episodes,
        }
        if arithmetic.visits:
            settings["visits"] = arithmetic.visits
        if arithmetic.alpha_falls and arithmetic.alpha_falls[1] < arithmetic.alpha_falls[0] / 20:
            settings["alpha"] = "1/n"
        elif arithmetic.alpha_falls:
            settings["alpha"] = float(f"{np.sqrt(np.prod(arithmetic.alpha_falls)):.1g}")
        if exploration.starts_anywhere and arithmetic.title and not arithmetic.bootstraps:
            settings["method"] = "exploring-starts"
        if (early := exploration.early) and early > (late := exploration.late or 0.0):
            over = np.clip(2 * (exploration.mean - late) / (early - late), 0.05, 1) * episodes
            settings["epsilon"] = f"{early:g}:{late:g}:{max(float(f'{over:.1g}'), 1):.0f}"
        return settings


def diagnose(recording: Recording, found: FoundTable, is_finished: bool) -> Diagnosis:
    world, notes = None, []
    try:
        world = level_of(recording)
    except InputError as reason:
        notes.append(f"There are no exact values for its environment: {reason}.")
    level = world.level if world else None
    table, arithmetic = found.table, Arithmetic()
    broken = conduct.unusable_table(table, Names(table, level))
    if not broken:
        table, arithmetic = _arithmetic(found, level)
        broken = conduct.integer_table(table, arithmetic, Names(table, level))
    diagnosis = Diagnosis(table, world, arithmetic, notes=notes)
    _solve(diagnosis)
    if broken:  # which spoils every other check of its updates and its choices
        diagnosis.faults.append(broken)
    else:
        diagnosis.faults += arithmetic.faults
        notes += arithmetic.notes
        acts_by_two_tables = bool(found.rivals) and arithmetic.is_foreign
        if not acts_by_two_tables:
            _check_choices(diagnosis, is_finished)
    diagnosis.faults += filter(None, (conduct.steps_after_end(table), conduct.same_seed(table, level)))
    if found.rivals:
        others = printable(" or ".join(found.rivals))
        notes.append(
            f"It was taken that {printable(table.log.name)} is Q. For {others}, add --variable NAME."
        )
    return diagnosis


def _check_choices(diagnosis: Diagnosis, is_finished: bool) -> None:
    table, arithmetic, value, optimal = (
        diagnosis.table,
        diagnosis.arithmetic,
        diagnosis.own_value,
        diagnosis.optimal,
    )
    is_optimal = value is not None and optimal is not None and is_close(value, optimal.value)
    exploration, names = measure_exploration(table), Names(table, diagnosis.level)
    faults = faults_in_choices(table, exploration, names, is_finished, is_optimal or arithmetic.bootstraps)
    diagnosis.faults += [fault for fault in faults if _is_its_own(fault, arithmetic)]
    if not any(fault.code == "takes-worst" for fault in faults):  # ε is measured against the best action
        diagnosis.exploration = exploration


def _is_its_own(fault: Fault, arithmetic: Arithmetic) -> bool:
    """Whether a fault in choosing stands, given what is known of the updates."""
    if fault.code == "ties-to-first":
        return not arithmetic.faults  # which may be why Q is level
    # A method that is not known may be meant to act as it does. Off-policy ones act at random.
    return fault.code == "action-never-tried" or not arithmetic.is_foreign


def _arithmetic(found: FoundTable, level: Level | None) -> tuple[ObservedTable, Arithmetic]:
    """What a dictionary gives for an entry that it lacks is a guess, so if that fails it is left open."""
    table, has_a_twin = found.table, bool(found.rivals)
    arithmetic = check_arithmetic(table, Names(table, level), has_a_twin)
    is_explained = arithmetic.checked > 0 and not arithmetic.misses
    if is_explained or table.log.facts.shape or isnan(table.default):
        return table, arithmetic
    cautious = ObservedTable(table.recording, table.log, table.layout, default=nan)
    second = check_arithmetic(cautious, Names(cautious, level), has_a_twin)
    return (cautious, second) if second.cost + _CLEARLY_BETTER < arithmetic.cost else (table, arithmetic)


def _solve(diagnosis: Diagnosis) -> None:
    world, table = diagnosis.world, diagnosis.table
    if not world:
        return
    model = world.level.model
    with suppress(NoExactAnswer):
        diagnosis.optimal = exact.optimum(model, diagnosis.gamma)
    if table.layout.covers_every_state:
        with suppress(NoExactAnswer):
            greedy = greedy_actions(
                np.array([table.final_row(key) for key in world.observations]), table, world
            )
            diagnosis.greedy = exact.policy_values(model, greedy, diagnosis.gamma)
            if breaks_ties_to_first(table):
                first = np.eye(greedy.shape[1], dtype=bool)[greedy.argmax(axis=1)]
                diagnosis.argmax_value = exact.policy_values(model, first, diagnosis.gamma).value


def greedy_actions(q: Floats, table: ObservedTable, world: ScriptLevel) -> Bools:
    """The best by Q, among the actions that the script allows itself."""
    allowed = world.level.model.legal.copy()
    for observation, actions in table.own_actions.items():
        if observation in world.index:
            allowed[world.index[observation]] = [action in actions for action in range(allowed.shape[1])]
    return best_of(np.where(allowed, np.nan_to_num(q), -np.inf))
