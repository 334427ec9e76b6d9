"""Trying rules on a table's changes, plainest first, to find those that give the script's own numbers."""

from collections.abc import Iterator, Sequence

from mcterm.debugging.faults import Flaw
from mcterm.debugging.observed import ObservedTable
from mcterm.debugging.updates.numbers import script_numbers
from mcterm.debugging.updates.rules import Family, Rule
from mcterm.debugging.updates.samples import Sample, spread
from mcterm.debugging.updates.step_sizes import Fitted, StepSize, Tolerance
from mcterm.debugging.updates.textbook import Textbook
from mcterm.debugging.updates.trials import Trial, predict

Candidates = list[tuple[Rule, list[StepSize]]]
# A rule's cost is the episodes that it gets wrong, plus these. So a flaw is supposed only if that puts three
# episodes right, and an exact fit with a flaw, such as α = 1/episode, beats a flexible one without.
_FLAW, _FLEXIBLE, _UNSEEN_GAMMA, _LENIENT = 2.5, 3.0, 0.25, 7.0
_MOST_FLAWS, _NEARLY_ALL = 2, 0.9
_WITNESSES = 3  # episodes in which a flaw gives the script's own number, where the textbook does not
_ROUNDS = (5, 24, 400)  # episodes. A rule goes on to the next round only if it gets most of them right.
_OTHER_GAMMAS = (*(percent / 100 for percent in (*range(10, 80, 5), *range(80, 100))), 0.995, 0.999)


class Search:
    def __init__(self, table: ObservedTable, family: Family) -> None:
        self.family, self.numbers = family, script_numbers(table)
        self.tolerance = Tolerance(table.precision, table.rounding)
        self._step_sizes = family.step_sizes(self.numbers.alphas)

    def best(self, best: list[Trial]) -> list[Trial]:
        """The trials of least cost that get most episodes right, among its own and the `best` so far."""
        for penalty, candidates in self._candidates_by_penalty():
            if best and best[0].cost < penalty:
                continue
            if (
                best
                and best[0].confirmed > _NEARLY_ALL * best[0].tried
                and not (best[0].misses or best[0].flaws)
            ):
                # The targets are right, so only the step size is still in question.
                candidates = [(rule, sizes) for rule, sizes in candidates if not rule.flaws]
            trials = [*best, *self._survivors(candidates, penalty)]
            least = min((trial.cost for trial in trials), default=0.0)
            best = [trial for trial in trials if trial.cost == least]
            if best and not least:
                break
        return best

    def nearest_textbook(self) -> Trial:
        """The sound rule with the fewest misses, however many. Its α is 1/N unless the script has one."""
        episodes = spread(self.family.episodes, _ROUNDS[1])
        _, candidates = next(self._candidates_by_penalty())
        trials = [trial for rule, sizes in candidates for trial in self._try(rule, sizes, episodes, 0.0)]
        is_averaging = not self.numbers.names_an_alpha
        trials = [trial for trial in trials if isinstance(trial.fitted.alpha, str) == is_averaging]
        return min(trials, key=lambda trial: trial.misses)

    def _candidates_by_penalty(self) -> Iterator[tuple[float, Candidates]]:
        """The first are all that a plain, sound script needs, so the rest are not listed until asked for."""
        gammas, rules = self.numbers.gammas, self.family.rules
        sound = [rule for rule in rules if not rule.flaws]
        by_penalty = self._by_penalty(sound, gammas)
        yield 0.0, by_penalty.get(0.0, [])
        yield _FLEXIBLE, by_penalty.get(_FLEXIBLE, [])
        by_penalty = self._by_penalty([rule for rule in rules if len(rule.flaws) <= _MOST_FLAWS], gammas)
        by_penalty |= self._by_penalty(sound, [gamma for gamma in _OTHER_GAMMAS if gamma not in gammas])
        yield from sorted(
            (penalty, found) for penalty, found in by_penalty.items() if penalty not in (0, _FLEXIBLE)
        )

    def _by_penalty(self, rules: Sequence[Rule], gammas: Sequence[float]) -> dict[float, Candidates]:
        by_penalty: dict[float, Candidates] = {}
        is_seen = gammas[0] in self.numbers.gammas
        for rule in rules:
            sizes: dict[float | None, list[StepSize]] = {}
            for size in self._step_sizes:
                sizes.setdefault(_penalty(rule, size, is_seen), []).append(size)
            for penalty, alike in sizes.items():
                if penalty is not None:
                    by_penalty.setdefault(penalty, []).extend((rule.at(gamma), alike) for gamma in gammas)
        return by_penalty

    def _survivors(self, candidates: Candidates, penalty: float) -> Iterator[Trial]:
        rounds = [spread(self.family.episodes, size) for size in _ROUNDS]
        for rule, sizes in candidates:
            trials: list[Trial] = []
            for episodes in rounds:
                trials = [t for t in self._try(rule, sizes, episodes, penalty) if t.misses <= 0.25 * t.tried]
                sizes = [trial.step_size for trial in trials]
                if not sizes or len(episodes) == len(self.family.episodes):
                    break
            yield from filter(self._is_borne_out, trials)

    def _is_borne_out(self, trial: Trial) -> bool:
        """Whether it has really given the script's numbers, and has not just been excused from most."""
        if trial.is_lenient:
            return True
        if not trial.has_enough_evidence:
            return False
        return not trial.flaws or (
            trial.is_convincing and all(self._is_witnessed(trial, f) for f in trial.flaws)
        )

    def _is_witnessed(self, trial: Trial, flaw: Flaw) -> bool:
        as_made, textbook = Textbook(trial, [], self.tolerance), Textbook(trial, [flaw], self.tolerance)
        witnesses = 0
        for episode in self.family.episodes:
            wrong = {check.place for check in textbook.checks(episode) if not check.is_right}
            own = {check.place: check for check in as_made.checks(episode)} if wrong else {}
            # An entry that it has no place for is one that it leaves alone, and says so exactly.
            if any(place not in own or (own[place].is_right and own[place].is_exact) for place in wrong):
                witnesses += 1
            if witnesses == _WITNESSES:
                return True
        return False

    def _try(self, rule: Rule, sizes: list[StepSize], episodes: list[int], penalty: float) -> Iterator[Trial]:
        by_episode = [self.family.samples(rule, episode) for episode in episodes]
        samples = [sample for each in by_episode for sample in each]
        for size in sizes:
            fitted, misses, confirmed = size.fit(samples, self.tolerance), 0, 0
            for each in by_episode:
                is_right, is_confirmed = self._judge(each, fitted, size.is_flexible)
                misses, confirmed = misses + int(not is_right), confirmed + int(is_confirmed)
            yield Trial(self.family, rule, size, fitted, len(episodes), misses, confirmed, penalty)

    def _judge(self, samples: list[Sample], fitted: Fitted, is_flexible: bool) -> tuple[bool, bool]:
        """Whether it gets an episode right, and whether that includes a change given exactly.

        A flexible step size gives some changes by construction, so it has to give them all.
        """
        is_confirmed, is_excused = False, False
        for sample in samples:
            prediction = predict(sample, fitted, self.tolerance)
            if not prediction.is_right:
                return False, False
            if sample.entry.after != sample.entry.before:
                is_confirmed |= prediction.is_exact
                is_excused |= bool(sample.options) and not prediction.is_exact
        return True, is_confirmed and not (is_excused and is_flexible)


def _penalty(rule: Rule, size: StepSize, is_gamma_seen: bool) -> float | None:
    """None for what is not worth trying, or could fit a sound script by chance."""
    codes = [flaw.code for flaw in (*rule.flaws, size.flaw) if flaw]
    flaws = len(codes)
    if flaws > 1 and "unexplained-update" in codes:
        return None
    leniencies = int(rule.is_lenient) + int(size.is_lenient)
    if flaws > _MOST_FLAWS or (flaws and leniencies) or (flaws and not is_gamma_seen):
        return None
    if size.is_flexible and (flaws > 1 or not rule.description.method):
        return None
    penalty = flaws * _FLAW + leniencies * _LENIENT + (_FLEXIBLE if size.is_flexible else 0.0)
    return penalty if is_gamma_seen else penalty + _UNSEEN_GAMMA
