"""The table of learning methods. Section numbers are those of Sutton and Barto, second edition."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Method:
    name: str  # as users type it
    title: str  # may name a setting in braces
    starts_anywhere: bool = False  # episodes begin at a random state and action
    reweights: bool = False  # returns are weighted by importance sampling
    bootstraps: bool = False  # Q moves towards other estimates, not towards whole returns
    aims_past_exploring: bool = False  # Q estimates the values of the greedy policy, whatever ε is
    can_predict: bool = True

    def has_setting(self, name: str) -> bool:
        if name == "sampling":
            return self.reweights
        if name == "visits":
            return not self.bootstraps
        return True


class Task(NamedTuple):
    """What a run is for."""

    method: Method
    predicting: bool  # a fixed policy, as against improving its own


METHODS = {
    method.name: method
    for method in (
        Method("on-policy", "{visits}-visit MC"),  # 5.4
        Method("exploring-starts", "MC with exploring starts", starts_anywhere=True),  # 5.3
        Method("off-policy", "off-policy MC, {sampling}", reweights=True, aims_past_exploring=True),  # 5.7
        Method("sarsa", "Sarsa", bootstraps=True),  # 6.4
        Method(
            "q-learning", "Q-learning", bootstraps=True, aims_past_exploring=True, can_predict=False
        ),  # 6.5
    )
}
