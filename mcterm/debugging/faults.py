"""The faults that a script can be told of: the code of each, its title, and how to mend it."""

from typing import NamedTuple


class Kind(NamedTuple):
    title: str
    advice: str


KINDS = {
    "last-visit": Kind(
        "It keeps the last visit, not the first",
        "Walking backwards, the visit that you meet first is the last one. Update only if (S, A) is not "
        "among the steps before this one.",
    ),
    "visit-by-state": Kind(
        "It counts first visits by state", "Look for an earlier visit to the pair (S, A), not to S alone."
    ),
    "reward-as-return": Kind(
        "It learns from R, not G",
        "Count what follows, too: walk backwards with G ← γG + R, or for TD use R + γQ(S′, A′).",
    ),
    "forward-return": Kind(
        "It adds up the rewards before the step",
        "A return is what comes after a step. Walk the episode backwards, with G ← γG + R.",
    ),
    "misplaced-discount": Kind(
        "γ is in the wrong place",
        "γ discounts what comes later, and not this step's reward: G ← R + γG, or for TD, R + γQ(S′, A′).",
    ),
    "return-not-reset": Kind("G is carried into the next episode", "Set G to 0 before each backward pass."),
    "episode-not-cleared": Kind(
        "It learns from old episodes again", "Start a new, empty list of steps for each episode."
    ),
    "next-state": Kind(
        "It credits the state that followed",
        "Store, or update, the state in which the action was taken, before you overwrite it with the next.",
    ),
    "sum-not-mean": Kind(
        "It adds returns up, and never divides", "Count N(S, A), and use Q ← Q + (G − Q)/N(S, A)."
    ),
    "wrong-count": Kind(
        "It divides by the wrong count", "Keep a count for each pair, and divide by N(S, A)."
    ),
    "integer-table": Kind(
        "Its table holds integers", "Make the table of floats: np.zeros(shape), or 0.0 and not 0."
    ),
    "shared-rows": Kind(
        "Its rows are one and the same object",
        "Make each row afresh: [[0.0] * actions for _ in range(states)], or np.zeros.",
    ),
    "bootstraps-past-end": Kind(
        "It looks past the end of the episode", "When terminated is true, the target is the reward alone."
    ),
    "never-explores": Kind("It never explores", "Take a random action with a chance ε, such as 0.1."),
    "always-explores": Kind(
        "It is close to random to the end",
        "Check which way round random() < ε is, and that ε really falls if it is meant to.",
    ),
    "takes-worst": Kind("It prefers the lowest Q", "Use argmax, not argmin."),
    "ties-to-first": Kind(
        "It is stuck, because ties go to action 0",
        "argmax takes the first of equals. Draw among them: rng.choice(np.flatnonzero(q == q.max())).",
    ),
    "action-never-tried": Kind(
        "One action is never drawn",
        "NumPy's randint and integers, and randrange, leave out their upper end: draw below action_space.n.",
    ),
    "same-seed": Kind(
        "Every episode has the same luck",
        "Seed once, with the first reset, and call reset() bare after that.",
    ),
    "steps-after-end": Kind(
        "It goes on after the episode has ended", "End the episode when terminated or truncated is true."
    ),
    "unexplained-update": Kind(
        "Its update is not the textbook's", "Compare it with Q ← Q + α(target − Q), bracket by bracket."
    ),
}


class Flaw(NamedTuple):
    """One way to have a fault, and what is said of it."""

    code: str
    says: str


class Fault(NamedTuple):
    code: str
    episode: int  # the first that shows it, from 1
    says: str
    evidence: str
    step: int | None = None  # of that episode, from 0, whose update shows it

    @property
    def title(self) -> str:
        return KINDS[self.code].title

    @property
    def advice(self) -> str:
        return KINDS[self.code].advice

    @property
    def message(self) -> str:
        return " ".join(filter(None, (self.says, self.evidence, self.advice)))
