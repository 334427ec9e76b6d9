"""What the settings sheet offers for each setting."""

from typing import NamedTuple

from mcterm.learning.methods import METHODS
from mcterm.learning.resolution import FIXED_ONCE_BEGUN
from mcterm.learning.settings import shown
from mcterm.learning.snapshot import Snapshot
from mcterm.live.setting_input import DIALS, Value

NO_POLICY = "none"


class Offer(NamedTuple):
    name: str
    title: str
    meaning: str
    choices: dict[str, str]  # a value as it is typed, and what it does
    now: str
    can_be_typed: bool = True

    @property
    def restarts(self) -> bool:
        return self.name in FIXED_ONCE_BEGUN


def offers(snapshot: Snapshot) -> list[Offer]:
    """One for each setting that the run's method has a use for."""
    in_use = snapshot.settings.in_use()
    return [offer for name, offer in offers_by_name(snapshot).items() if name in in_use]


def offers_by_name(snapshot: Snapshot) -> dict[str, Offer]:
    return {offer.name: offer for offer in _all_offers(snapshot)}


def _all_offers(snapshot: Snapshot) -> list[Offer]:
    settings = snapshot.settings
    now = {name: shown(value) for name, value in settings.as_dict().items()}

    def offer(name: str, title: str, meaning: str, choices: dict[str, str], typed: bool = True) -> Offer:
        return Offer(name, title, meaning, choices, now[name], typed)

    def effects(name: str, *values: Value) -> dict[str, str]:
        return {shown(value): DIALS[name].effect(value) for value in values}

    policies = {NO_POLICY: "improve its own", "random": "every action alike", "stick-20": "hit below 20"}
    return [
        offer(
            "method",
            "method",
            "How experience becomes estimates.",
            {name: method.summary for name, method in METHODS.items()},
            typed=False,
        ),
        offer(
            "epsilon",
            "ε explore",
            "The chance of a random move in place of the best one known. That is how it finds better ones.",
            effects("epsilon", 0, 0.1, 0.3)
            | {"1/k": "1/k in episode k", "1:0.05:10000": "falls over 10,000 episodes"},
        ),
        offer(
            "gamma",
            "γ foresight",
            "How much a reward counts if it comes one step later. It is also called the discount.",
            effects("gamma", 0.5, 0.9, 0.99, 1),
        ),
        offer(
            "alpha",
            "α learning",
            "How far each new return moves an estimate. Near 0 it hardly moves, and at 1 it copies the last.",
            effects("alpha", "1/n", "20/n", 0.01, 0.1),
        ),
        offer(
            "visits",
            "visits",
            "Which returns count when an episode repeats a move in the same cell.",
            {"first": "only the first time", "every": "every time"},
            typed=False,
        ),
        offer(
            "sampling",
            "sampling",
            "How off-policy learning allows for the moves that were random.",
            {"weighted": "steadier, but biased at first", "ordinary": "unbiased, but very noisy"},
            typed=False,
        ),
        offer(
            "max_steps",
            "step cap",
            "An episode is cut off after this many steps.",
            {"20": "short", "100": "", "1000": "", "10000": "long"},
        ),
        offer(
            "episodes",
            "budget",
            "The episodes that the automatic pace hurries through.",
            {"1000": "", "100000": "", "10000000": ""},
        ),
        offer(
            "initial_q",
            "initial Q",
            "What it expects of an action that it has never tried.",
            {"-100": "gloomy: it keeps to what it knows", "0": "", "100": "hopeful: it tries everything"},
        ),
        offer(
            "policy",
            "fixed policy",
            "A policy to hold fixed and find the value of: prediction, not control.",
            {
                name: meaning
                for name, meaning in policies.items()
                if name == NO_POLICY or snapshot.level.named_policy(name) is not None
            },
        ),
        offer("seed", "seed", "The same seed and settings give the same run.", {"0": "", "1": "", "2": ""}),
    ]
