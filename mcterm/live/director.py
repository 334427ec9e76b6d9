"""Spotting the moments of a run that matter, and saying what they mean."""

from mcterm.analysis.coach import Finding
from mcterm.analysis.route import Route, greedy_route
from mcterm.learning.snapshot import Snapshot
from mcterm.live.replay import Replay
from mcterm.support.text import number, plural

_OPENING_SECONDS = 8.0  # for which every episode of a new run is shown
_CAPTION_SECONDS = 6.0
_LONGEST_ROUTE = 400
_MOVES_OF_A_BEGINNING, _MOVES_OF_A_WANDER = 9, 60
_SECONDS_BETWEEN_TIPS = 2.5
_TIPS = (
    "ε, explore: the share of moves that are random (pink), to find better ways.",
    "γ, foresight: how much later rewards count. At 1, as much as the next one.",
    "α, learning: how far each return moves an estimate. With /n, less and less.",
)


class Director:
    """Each caption fits one line at 80 columns."""

    def __init__(self, snapshot: Snapshot) -> None:
        model, is_new = snapshot.level.model, snapshot.is_blank
        self.caption = ""
        self._caption_seconds = 0.0
        self._opening_seconds = _OPENING_SECONDS if is_new else 0.0
        # Where one move can end an episode, as at Blackjack, arriving is no news and there is no route.
        self._has_a_way_to_find = model.route_length > 1 and not snapshot.settings.policy
        self.awaits_arrival = (
            is_new and self._has_a_way_to_find and not snapshot.settings.algorithm.starts_anywhere
        )
        self._is_first_episode = is_new
        self._route = _route_of(snapshot)
        self._has_settled = False
        self._tips = list(_TIPS) if is_new else []
        self._told: set[str] = set()

    @property
    def is_opening(self) -> bool:
        return self._opening_seconds > 0

    def elapse(self, seconds: float) -> None:
        self._opening_seconds -= seconds
        self._caption_seconds -= seconds
        has_been_read = self._caption_seconds < _CAPTION_SECONDS / 2  # if not, a tip is told again
        if self._tips and self.caption == self._tips[0] and has_been_read:
            self._tips.pop(0)
        if self._caption_seconds <= 0:
            self.caption = ""
        if self._tips and self._caption_seconds < -_SECONDS_BETWEEN_TIPS:
            self._say(self._tips[0])

    def after_change(self) -> None:
        """What it had settled on may no longer hold."""
        self._has_settled, self.caption = False, ""

    def after_skipping(self) -> None:
        """Episodes go by unseen, so the next to arrive may not be the first."""
        self.awaits_arrival = self._is_first_episode = False
        self._opening_seconds, self.caption, self._tips = 0.0, "", []

    def introduce(self, before: Snapshot, replay: Replay, finding: Finding | None, is_late: bool) -> bool:
        """As an episode begins. Returns whether it is one to linger on. `is_late`: the budget is spent."""
        if self._is_first_episode:
            self._is_first_episode = False
            self._say(_first_words(before))
            return True
        if self.awaits_arrival and replay.trace.arrived:
            self._say("It has never reached the goal. Watch this episode.")
            return True
        if self.is_opening:
            return False
        if self._tell_of_route(before):
            return True
        if is_late and finding and not finding.is_complaint and not self._has_settled:
            self._has_settled = True
            self._say("It has settled: more episodes change little. Now change ε, γ or α, or race it.")
            return True
        return False

    def follow(self, replay: Replay) -> None:
        """After each beat."""
        trace = replay.trace
        if self.awaits_arrival and trace.arrived and replay.beat >= replay.outcome_beat:
            self.awaits_arrival = False
            self._say(f"It has reached the goal for the first time, in episode {trace.number:,}.")
        elif trace.number != 1:
            return
        elif replay.beat == replay.outcome_beat:
            total = number(sum(trace.settings.gamma**t * move.reward for t, move in enumerate(trace.moves)))
            ending = "The episode is over" if trace.finished else "It has run out of steps"
            self._say_once("over", f"{ending}. Its rewards add up to {total}: that is its return.")
        elif replay.update and not trace.settings.bootstraps:
            self._say_once(
                "backward", "The backward pass: each move learns its return G, all the reward after it."
            )
        elif replay.moved > _MOVES_OF_A_BEGINNING and len(trace.moves) > _MOVES_OF_A_WANDER:
            self._say_once("hurry", "It is lost, and this could take a while…")

    def _tell_of_route(self, snapshot: Snapshot) -> bool:
        if not self._has_a_way_to_find:
            return False
        route, earlier = _route_of(snapshot), self._route
        if not route.arrives or (earlier.arrives and len(route.moves) == len(earlier.moves)):
            return False
        self._route, steps = route, plural(len(route.moves), "step")
        if earlier.arrives:
            self._say(f"Its route has changed: the green line now takes {steps}, not {len(earlier.moves)}.")
        else:
            self._say(f"Its best actions now join up into a route: the green line, {steps} long.")
        return True

    def _say(self, caption: str) -> None:
        self.caption, self._caption_seconds = caption, _CAPTION_SECONDS

    def _say_once(self, topic: str, caption: str) -> None:
        if topic not in self._told:
            self._told.add(topic)
            self._say(caption)


def _route_of(snapshot: Snapshot) -> Route:
    return greedy_route(snapshot.level.model, snapshot.policy, _LONGEST_ROUTE)


def _first_words(snapshot: Snapshot) -> str:
    if snapshot.settings.algorithm.starts_anywhere:
        return "Exploring starts: episodes begin anywhere, so that every action gets tried."
    if snapshot.settings.bootstraps:
        return "It knows nothing yet. After every step it learns from its own next estimate."
    if snapshot.settings.policy:
        return "It follows a fixed policy, and will learn its worth when the episode ends."
    return "It wants the most reward it can get, but knows nothing yet: it acts at random."
