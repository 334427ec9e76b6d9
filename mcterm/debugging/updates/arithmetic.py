"""What can be said of a table's updates: the rule behind them, and its faults, each with its evidence."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from mcterm.debugging.faults import Fault, Flaw
from mcterm.debugging.naming import Names
from mcterm.debugging.observed import ObservedTable
from mcterm.debugging.updates import returns
from mcterm.debugging.updates.monte_carlo import MonteCarlo
from mcterm.debugging.updates.monte_carlo_rules import OF_SEVERAL_EPISODES, ONE_AT_A_TIME
from mcterm.debugging.updates.own_rewards import rule_with_own_rewards
from mcterm.debugging.updates.rules import Family
from mcterm.debugging.updates.search import Search
from mcterm.debugging.updates.step_sizes import Tolerance
from mcterm.debugging.updates.temporal_difference import TemporalDifference
from mcterm.debugging.updates.textbook import Check, Textbook
from mcterm.debugging.updates.trials import Trial
from mcterm.support.text import number, plural, printable

_FEWEST_EPISODES_TO_BE_UNEXPLAINED = 10
_FEWEST_FOR_ALPHA = 5  # episodes, before which one that falls looks constant
_ENOUGH_TO_LOOK_NO_FURTHER = 15  # episodes
_UNEXPLAINED = Flaw(
    "unexplained-update",
    "Its changes to Q fit no rule that mcterm knows, sound or mistaken. If the method is your own, that may "
    "be all.",
)


@dataclass
class Arithmetic:
    """Anything that the evidence leaves open is None."""

    title: str | None = None
    bootstraps: bool = False
    method: str | None = None
    visits: str | None = None
    gamma: float | None = None
    alpha: float | str | None = None
    alpha_falls: tuple[float, float] | None = None
    alpha_words: str = ""
    checked: int = 0  # episodes whose changes the rule gave exactly
    faults: list[Fault] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    misses: int = 0
    textbook: Textbook | None = None
    alternatives: list[Textbook] = field(default_factory=list)  # of every rule that fits as well
    as_made: Textbook | None = None  # the script's own rule, flaws and all
    is_foreign: bool = False  # whether it seems a method that mcterm does not know, and so cannot judge
    cost: float = float("inf")  # of the rule, as `search` counts it


def check_arithmetic(table: ObservedTable, names: Names, has_a_twin: bool = False) -> Arithmetic:
    """A twin is another table that is updated in turn with it, as in double Q-learning."""
    if not any(observed.changes for observed in table.learning_episodes):
        return Arithmetic()
    searches: list[Search] = []
    best: list[Trial] = []
    for family in _families(table):
        if family.episodes:
            searches.append(Search(table, family))
            best = searches[-1].best(best)
        if _is_settled(best) and best[0].confirmed >= _ENOUGH_TO_LOOK_NO_FURTHER:
            break
    if not searches:
        return _foreign(
            "None of its episodes could be followed from start to end, so its updates are unchecked."
        )
    search = searches[0]  # of the likeliest family
    if _is_settled(best):
        return _explained(best, search, names)
    changes_other_pairs = _changes_other_pairs(search)
    if changes_other_pairs and not search.family.rules[0].bootstraps:
        for grouping in OF_SEVERAL_EPISODES:
            if (family := MonteCarlo(table, grouping)).episodes:
                best = Search(table, family).best([trial for trial in best if trial.is_convincing])
            if _is_settled(best):
                return _explained(best, search, names)
    if not changes_other_pairs and (rule := rule_with_own_rewards(table, search.family, search.numbers)):
        found = _foreign("It learns from rewards of its own making. Given those, its updates are right.")
        return replace(
            found, title=rule.description.title, gamma=rule.gamma, checked=len(search.family.episodes)
        )
    if best:
        found = _foreign("Its updates move Q the right way, but not all by a rule that mcterm knows.")
        found.title = "one-step TD" if best[0].rule.bootstraps else "updates after each episode"
        return found
    if has_a_twin or changes_other_pairs:
        return _foreign(
            "It is not plain Monte Carlo, Sarsa or Q-learning: it may have traces, n steps, planning or "
            "two tables. Its updates are unchecked."
        )
    return _unexplained(search, names)


def _families(table: ObservedTable) -> Iterator[Family]:
    """Those that the timing of its changes allows, the likeliest first."""
    changing = [observed for observed in table.learning_episodes if observed.changes]
    if sum(observed.changes_before_its_end for observed in changing) <= 0.1 * len(changing):
        yield MonteCarlo(table, ONE_AT_A_TIME)
    yield TemporalDifference(table)


def _is_settled(best: list[Trial]) -> bool:
    return bool(best) and best[0].is_convincing and not best[0].is_lenient


def _foreign(note: str) -> Arithmetic:
    return Arithmetic(notes=[note], is_foreign=True)


def _explained(best: list[Trial], search: Search, names: Names) -> Arithmetic:
    def agreed(of: Callable[[Trial], Any]) -> Any:
        answers = {of(trial) for trial in best if trial.flaws == first.flaws}
        return answers.pop() if len(answers) == 1 else None

    first = best[0]
    found = Arithmetic(
        title=agreed(lambda trial: trial.rule.description.title),
        bootstraps=first.rule.bootstraps,
        method=agreed(lambda trial: trial.rule.description.method),
        visits=agreed(lambda trial: trial.rule.description.visits),
        gamma=agreed(lambda trial: trial.rule.gamma),
        alpha=agreed(lambda trial: trial.fitted.alpha) if first.confirmed >= _FEWEST_FOR_ALPHA else None,
        alpha_falls=first.fitted.falls,
        alpha_words=first.step_size.words,
        checked=first.confirmed,
        misses=first.misses,
        textbook=Textbook(first, first.flaws, search.tolerance),
        as_made=Textbook(first, [], search.tolerance),
        alternatives=[Textbook(trial, trial.flaws, search.tolerance) for trial in best],
        cost=first.cost,
    )
    if not found.title:
        found.title = agreed(lambda trial: "one-step TD" if trial.rule.bootstraps else "Monte Carlo")
    for flaw in first.flaws:
        if fault := _fault(flaw, first, search.tolerance, names):
            found.faults.append(_with_its_lookalike(fault, best))
    named = search.numbers.named_gammas
    if named and found.gamma not in (None, *named.values()) and not found.faults:
        name, value = next(iter(named.items()))
        found.notes.append(
            f"Its variable {printable(name)} is {value:g}, but its updates use γ {found.gamma:g}."
        )
    return found


def _with_its_lookalike(fault: Fault, best: list[Trial]) -> Fault:
    """With one reward, at the end, a return that is summed forwards is that step's reward alone."""
    codes = {flaw.code for trial in best for flaw in trial.flaws}
    if (
        returns.REWARD_ALONE.flaw
        and fault.says == returns.REWARD_ALONE.flaw.says
        and "forward-return" in codes
    ):
        return fault._replace(says=f"{fault.says} Adding up the rewards forwards would look the same here.")
    return fault


def _fault(flaw: Flaw, trial: Trial, tolerance: Tolerance, names: Names) -> Fault | None:
    """With the first update that shows it: of an episode's, the one that was made first."""
    textbook, own = Textbook(trial, [flaw], tolerance), Textbook(trial, [], tolerance)
    for episode in trial.family.episodes:
        if wrong := [check for check in textbook.checks(episode) if not check.is_right]:
            is_a_stray = not wrong[0].targets
            check = wrong[0] if is_a_stray or trial.rule.bootstraps else max(wrong, key=lambda c: c.entry.t)
            as_made = [each for each in own.checks(episode) if each.place == check.place]
            own_targets = as_made[0].targets if as_made and as_made[0].is_right else ()
            shown = evidence(check, names, trial.rule.bootstraps, own_targets)
            return Fault(flaw.code, episode, flaw.says, shown, check.entry.t)
    return None


def evidence(check: Check, names: Names, bootstraps: bool, own_targets: Sequence[float] = ()) -> str:
    """`own_targets` are those that the script has been found to use."""
    entry, noun = check.entry, "target" if bootstraps else "return"
    digits = digits_to_tell_apart(entry.after, entry.before if check.q is None else check.q)
    before, after = number(entry.before, digits), number(entry.after, digits)
    change = f"stayed at {before}" if entry.after == entry.before else f"went from {before} to {after}"
    yours = f"your Q for {names.pair_at(entry.slot)} {change}"
    if not check.targets:
        moment = f"In episode {entry.observed.number:,}" + (f", step {entry.t + 1:,}" if bootstraps else "")
        why = "" if check.entry.slot == entry.observed.slot(entry.t) else ", as that pair was not taken then"
        return f"{moment}, {yours}. The textbook leaves it alone{why}."
    source = f"a {noun} of {number(check.targets[0], digits)}"
    if len(check.targets) > 1:
        source = f"its {plural(len(check.targets), noun)}"
    elif len(own_targets) == 1 and own_targets[0] != check.targets[0]:
        yours += f", using a {noun} of {number(own_targets[0], digits)}"
    gives = f"has {source}" if check.q is None else f"gives {number(check.q, digits)}, using {source}"
    return f"In episode {entry.observed.number:,}, step {entry.t + 1:,}, {yours}. The textbook {gives}."


def digits_to_tell_apart(one: float, other: float) -> int:
    return next(
        (digits for digits in range(4, 12) if number(one, digits - 1) != number(other, digits - 1)), 4
    )


def _changes_other_pairs(search: Search) -> bool:
    """Whether it often changes pairs that it has not just taken."""
    family = search.family
    firsts = [family.samples(family.rules[0], episode)[:1] for episode in family.episodes]
    strays = sum(first[0].options == [[]] for first in firsts if first)
    return strays > 0.2 * len(firsts)


def _unexplained(search: Search, names: Names) -> Arithmetic:
    if len(search.family.episodes) < _FEWEST_EPISODES_TO_BE_UNEXPLAINED:
        return _foreign("Q changed in too few episodes for its updates to be checked.")
    nearest = search.nearest_textbook()
    textbook = Textbook(nearest, [], search.tolerance)
    fault = _fault(_UNEXPLAINED, nearest, search.tolerance, names)
    return Arithmetic(faults=[fault] if fault else [], textbook=textbook)
