"""Faults that are seen directly: in how a script makes its table, and in how it treats its environment."""

from mcterm.debugging.faults import Fault
from mcterm.debugging.naming import Names
from mcterm.debugging.observed import ObservedTable
from mcterm.debugging.updates.arithmetic import Arithmetic, evidence
from mcterm.support.text import number, plural, printable
from mcterm.worlds.level import Level

_FEWEST_RESEEDINGS, _FEWEST_WITNESSES, _STEPS_TO_TRY_EVERY_ACTION = 20, 3, 1000


def unusable_table(table: ObservedTable, names: Names) -> Fault | None:
    """A fault that leaves nothing of Q's updates to check."""
    return shared_rows(table) or narrow_table(table, names) or stale_state(table, names)


def steps_after_end(table: ObservedTable) -> Fault | None:
    recording = table.recording
    if not (overrun := recording.first_overrun):
        return None
    flag = "terminated" if overrun.terminated else "truncated"
    says = f"It called step again without a reset, in {plural(recording.overruns, 'episode')}."
    shown = f"In episode {overrun.episode:,}, step {overrun.length:,} gave {flag} = True, and it went on."
    return Fault("steps-after-end", overrun.episode, says, shown)


def same_seed(table: ObservedTable, level: Level | None) -> Fault | None:
    """It does no harm where there is no luck, or in episodes that are not learned from."""
    if level:
        has_luck = level.model.has_luck
    else:
        has_luck = any(observed.episode.drew_luck for observed in table.learning_episodes)
    sites = [table.recording.sites[site] for site in table.learning_sites]
    site = max(sites, key=lambda site: site.episodes)
    if not has_luck or site.repeats_of_seed < max(_FEWEST_RESEEDINGS, 0.9 * site.episodes):
        return None
    says = "Seeding the environment again replays its luck, so it learns one run of luck and not the odds."
    shown = f"It called reset(seed={site.first_seed}) for {plural(site.repeats_of_seed, 'episode')}."
    return Fault("same-seed", site.first_episode + 1, says, shown)


def shared_rows(table: ObservedTable) -> Fault | None:
    if not (shared := table.log.facts.shared_rows):
        return None
    one, other = (printable(table.log.name + "".join(f"[{part}]" for part in key)) for key in shared)
    for observed in table.learning_episodes:
        changed = {table.log.key(slot)[:-1]: change for slot, change in observed.changes.items()}
        if all(row in changed for row in shared):
            before, after = map(number, changed[shared[1]])
            shown = f"In episode {observed.number:,}, an entry went from {before} to {after} in both at once."
            says = f"{one} and {other} are one row, so an update to either changes both."
            return Fault("shared-rows", observed.number, says, shown)
    return None


def integer_table(table: ObservedTable, arithmetic: Arithmetic, names: Names) -> Fault | None:
    """Whole numbers are enough only where the exact rule never gives a fraction, as at α = 1 and γ = 1."""
    if not table.holds_integers:
        return None
    says = (
        f"{printable(table.log.name)} holds {table.log.facts.number_type}, so each new Q loses its fraction."
    )
    fractions = []
    for textbook in arithmetic.alternatives:
        exact = textbook.without_rounding()
        checks = [check for observed in table.learning_episodes for check in exact.checks(observed.number)]
        if all(check.is_right for check in checks):
            return None
        fractions += [check for check in checks if not check.is_right and check.q and check.q % 1][:1]
    if fractions:
        first = fractions[0].entry
        shown = evidence(fractions[0], names, arithmetic.bootstraps)
        return Fault("integer-table", first.observed.number, says, shown, first.t)
    for observed in table.learning_episodes:
        for t in observed.known_steps():
            episode = observed.episode
            reward, q = episode.rewards[t], observed.rows[t][episode.actions[t]]
            if reward and q == 0 and observed.slot(t) not in observed.changes:
                place = names.pair(episode.observations[t], episode.actions[t])
                shown = (
                    f"In episode {episode.number:,}, {place} earned {number(reward)}, and your Q stayed at 0."
                )
                return Fault("integer-table", episode.number, says, shown, t)
    return Fault("integer-table", 1, says, "") if table.log.facts.shape else None


def stale_state(table: ObservedTable, names: Names) -> Fault | None:
    """Every update goes to the episode's first state, even those of actions that were taken elsewhere."""
    witnesses = []
    for observed in table.learning_episodes:
        start = observed.slots[0]
        if not set(start) >= observed.changes.keys():
            return None
        for first, stop, changes in observed.intervals:
            steps = range(first, stop) if observed.changes_before_its_end else range(len(observed.rows))
            if strays := changes.keys() - {observed.slot(t) for t in steps}:
                witnesses.append((observed.number, first, min(strays)))
    if len({episode for episode, _, _ in witnesses}) < _FEWEST_WITNESSES:
        return None
    episode, t, slot = witnesses[0]
    says = "Only the first state's row of Q ever changes: is state = next_state missing from the loop?"
    shown = f"In episode {episode:,}, your Q for {names.pair_at(slot)} changed for an action taken elsewhere."
    return Fault("unexplained-update", episode, says, shown, t)


def narrow_table(table: ObservedTable, names: Names) -> Fault | None:
    """Its rows have no place for the last action, which it therefore never takes."""
    log, last = table.log, table.recording.environment.actions - 1
    if table.recording.steps < _STEPS_TO_TRY_EVERY_ACTION or any(
        action == last for _, action in table.visits
    ):
        return None
    rows = [table.slots_of(observation) for observation in table.actions_taken]
    is_full = all(slot < log.size for row in rows for slot in row[:2])  # and not filled as it goes
    if not is_full or any(row[last] < log.size for row in rows) or last < 2:
        return None
    says = f"{printable(log.name)} has no place for {names.action(last)}, and it is never taken."
    return Fault("action-never-tried", 1, says, f"The environment has {plural(last + 1, 'action')}.")
