"""A blind challenge: the player is the agent, in a world whose map, rewards and keys are all hidden."""

from contextlib import suppress
from random import Random
from string import ascii_uppercase
from typing import NamedTuple

from mcterm.analysis.solution import Solution
from mcterm.game.campaign.challenge import Challenge
from mcterm.learning.agent import Agent
from mcterm.support.errors import InputError
from mcterm.worlds.level import Level
from mcterm.worlds.level_file import build
from mcterm.worlds.model import END
from mcterm.worlds.tiles import with_cells

KEYS = ("up", "right", "down", "left")
_ROOM_NAMES = ascii_uppercase + "0123456789"
_SHORTEST_ROUTE, _SHUFFLES = 3, 300
# Of the way from a random policy's value to the optimum, for one star, two and three.
_STAR_SHARES = (0.5, 0.8, 0.97)


class Experience(NamedTuple):
    room: str
    key: int
    reward: float
    leads_to: str | None  # None: the episode ended


class Verdict(NamedTuple):
    yours: Solution
    learners: Solution
    best: float
    stars: int


def shuffled(level: Level, luck: Random) -> Level:
    """The same tiles in other places, with a goal that is not too near."""
    tiles = list("".join(level.spec.rows))
    for _ in range(_SHUFFLES):
        luck.shuffle(tiles)
        with suppress(InputError):  # no goal can be reached
            candidate = build(with_cells(level.spec, tiles))
            if candidate.model.route_length >= _SHORTEST_ROUTE:
                return candidate
    return level


class BlindGame:
    """Rooms are named in the order in which they are found, so that a name gives nothing away."""

    room: str  # where the player is

    def __init__(self, challenge: Challenge, luck: Random) -> None:
        self.level, self._luck = shuffled(challenge.level, luck), luck
        self.learner = Agent(self.level, seed=luck.getrandbits(32))
        self.actions = luck.sample(range(len(KEYS)), len(KEYS))  # what each key really does
        self.states: dict[str, int] = {}  # by room
        self.episodes: list[list[Experience]] = []
        self.is_over = False
        self._begin_episode()

    @property
    def budget(self) -> int:
        return self.learner.settings.episodes

    @property
    def steps_left(self) -> int:
        return self.learner.settings.max_steps - len(self.episodes[-1])

    @property
    def experiences(self) -> list[Experience]:
        return [experience for episode in self.episodes for experience in episode]

    @property
    def policy(self) -> dict[str, int]:
        """The player's: the key last pressed in each room."""
        return {experience.room: experience.key for experience in self.experiences}

    def press(self, key: int) -> Experience:
        model = self.level.model
        outcome, following = model.step(self.states[self.room], self.actions[key], self._luck)
        leads_to = None if following == END else self._room_of(following)
        experience = Experience(self.room, key, float(model.reward[outcome]), leads_to)
        self.episodes[-1].append(experience)
        if leads_to and self.steps_left:
            self.room = leads_to
        elif len(self.episodes) < self.budget:
            self._begin_episode()
        else:
            self.is_over = True
        return experience

    def verdict(self) -> Verdict:
        """What each policy earns in an episode. Where the player pressed nothing, theirs is random."""
        from mcterm.analysis.capped import capped_optimum, capped_values  # SciPy is slow to import

        model, gamma, steps = self.level.model, self.learner.gamma, self.learner.settings.max_steps
        chosen = model.legal.copy()
        for room, key in self.policy.items():
            chosen[self.states[room]] = False
            chosen[self.states[room], self.actions[key]] = True
        policies = chosen, self.learner.fresh().train().greedy, model.legal
        yours, learners, aimless = (capped_values(model, policy, gamma, steps) for policy in policies)
        best, stars = capped_optimum(model, gamma, steps), 0
        if yours.value >= learners.value - 1e-9:
            gain, most = yours.value - aimless.value, best - aimless.value
            stars = sum(gain >= share * most for share in _STAR_SHARES)
        return Verdict(yours, learners, best, stars)

    def _begin_episode(self) -> None:
        self.episodes.append([])
        self.room = self._room_of(self.level.model.start_for(self._luck.random()))

    def _room_of(self, state: int) -> str:
        rooms = {known: room for room, known in self.states.items()}
        room = rooms.get(state) or _ROOM_NAMES[len(rooms)]
        self.states[room] = state
        return room
