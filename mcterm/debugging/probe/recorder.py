"""Writing down one environment's episodes: every one in brief, and some of them closely.

To follow an episode closely is to keep its steps, and to look at each table before, during and after it.
That is slow, so it is done for the opening episodes and then for a few in a row, ever more rarely. Work is
estimated and not timed, so that a seeded script always gets the same report.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import lru_cache
from types import FrameType
from typing import Any

from .keys import key_of
from .messages import Contents, Episode, Look, Tally
from .tables import WatchedTable
from .watch_list import WatchList

OPENING_EPISODES = 500
LONGEST_EPISODE = 50_000  # steps that are kept
# Work is in about microseconds.
_OPENING_WORK, _MOST_WORK_IN_AN_EPISODE = 250_000, 15_000
_WORK_OF_A_CLOSE_STEP, _WORK_OF_A_CLOSE_EPISODE = 4, 100
_EARNED_BY_A_STEP, _EARNED_BY_AN_EPISODE = 0.3, 1.5
_WINDOW_EPISODES, _WINDOW_STEPS = range(2, 70), 100  # it ends at the most episodes, or after the steps
# Of the episodes, from one window to the next. Between the two, a window begins once its work is earned.
_LEAST_GROWTH, _MOST_GROWTH = 1.04, 1.3
_EPISODES_WITH_EVERY_LOOK = 3  # after them, each step is looked at only for tables that change in mid-episode
_STEPS_IN_A_TALLY = 40_000
_MOST_SITES, _MOST_KEYS_REMEMBERED = 100, 10_000


class Recorder:
    def __init__(self, tables: WatchList, is_discrete: bool, send: Callable[[Any], None]) -> None:
        self.tables, self._is_discrete, self._send = tables, is_discrete, send
        self._episodes = 0
        self._site_by_lines: dict[tuple[int, ...], int] = {}
        self._site_by_instructions: dict[tuple[int, ...], int] = {}
        self._tally = _empty_tally()
        # By site: the observations and the actions that are not yet tallied.
        self._pairs: defaultdict[int, tuple[list[Any], list[int]]] = defaultdict(lambda: ([], []))
        self._key_of = lru_cache(_MOST_KEYS_REMEMBERED)(key_of)
        self._untallied_steps = 0
        self._allowance = float(_OPENING_WORK)
        self._window_episodes = self._window_steps = 0
        self._last_window, self._is_opening = 0, True  # the episode at which it ended
        self.is_close = False
        # The episode in progress
        self._observations: list[Any] = []
        self._actions: list[int] = []
        self._rewards: list[Any] = []
        self._endings: list[tuple[int, bool]] = []  # after so many steps, and whether it terminated
        self._site, self._work = 0, 0.0
        self._seed: int | None = None
        self._forgotten_steps, self._forgotten_return = 0, 0.0
        self._looks: dict[int, list[Look]] = {}
        self._variables: dict[str, float] = {}
        self.is_whole, self.drew_luck = True, False

    def begin(self, observation: Any, seed: int | None, frame: FrameType) -> None:
        """Just before an episode's first step. By now the script has learned from the last one."""
        site = self._site_of(frame)
        was_close = self.is_close
        if was_close:
            self.tables.search(frame)
        self.end_episode()
        self._episodes += 1
        self.is_close = self._follows_closely(was_close)
        self._observations, self._site, self._seed = [observation], site, seed
        self.is_whole, self.drew_luck = True, False
        if not self.is_close:
            return
        if not was_close:
            self.tables.search(frame)
        self._work = _WORK_OF_A_CLOSE_EPISODE + self.tables.search_work
        self._variables, self._looks = self.tables.variables, {}
        if was_close:  # the look that closed the last episode has just been taken
            self._looks = {table.number: [(0, [], [])] for table in self.tables.watched}
        else:
            self._look(0, self.tables.watched)

    def step(self, action: int, observation: Any, reward: Any, terminated: Any, truncated: Any) -> None:
        """Just after a step, and so before the script has learned from it."""
        actions = self._actions
        actions.append(action)
        self._observations.append(observation)
        self._rewards.append(reward)
        if terminated or truncated:
            self._endings.append((len(actions) + self._forgotten_steps, bool(terminated)))
        if self.is_close:
            self._look_during(len(actions) - 1, is_last=terminated or truncated)
        if len(actions) == LONGEST_EPISODE:
            self._forget_steps()

    def pause(self) -> None:
        """The script is over or has turned to another environment: send all that there is."""
        self.end_episode()
        self.is_close = False
        self._send_tally()
        looks = {number: (0, *change) for number, change in self.tables.look(self.tables.watched).items()}
        self._send_news()
        self._send(Contents(looks))

    def end_episode(self) -> None:
        if not (length := len(self._actions) + self._forgotten_steps):
            return
        tally, endings = self._tally, self._endings
        tally.sites.append(self._site)
        tally.returns.append(float(sum(self._rewards)) + self._forgotten_return)
        tally.lengths.append(length)
        tally.cut_off.append(not (endings and endings[0][1]))
        tally.seeds.append(self._seed)
        if endings and endings[0][0] < length:
            tally.overruns.append((self._episodes, *endings[0]))
        self._count_pairs(len(self._actions))
        if self.is_close:
            self._send_episode()
        elif self._untallied_steps > _STEPS_IN_A_TALLY:
            self._send_tally()
        self._allowance += _EARNED_BY_AN_EPISODE + _EARNED_BY_A_STEP * length
        self._actions, self._rewards, self._endings = [], [], []
        self._forgotten_steps, self._forgotten_return = 0, 0.0

    def _site_of(self, frame: FrameType) -> int:
        """Training and evaluation are told apart by the lines that lead to their steps.

        A frame's line is slow to find, so it is looked up only for instructions that are new.
        """
        frames = []
        caller: FrameType | None = frame
        while caller:
            frames.append(caller)
            caller = caller.f_back
        instructions = tuple([each.f_lasti for each in frames])
        site = self._site_by_instructions.get(instructions)
        if site is not None:
            return site
        if len(self._site_by_instructions) == _MOST_SITES:
            return 0
        lines = tuple([each.f_lineno for each in frames])
        if lines not in self._site_by_lines:
            self._site_by_lines[lines] = len(self._site_by_lines)
            self._last_window = self._window_episodes = self._window_steps = 0  # so that one begins here
        return self._site_by_instructions.setdefault(instructions, self._site_by_lines[lines])

    def _follows_closely(self, was_close: bool) -> bool:
        """Whether to follow the episode that is beginning."""
        if self._is_opening:
            self._is_opening = self._episodes <= OPENING_EPISODES and self._allowance > 0
            if self._is_opening:
                return True
            self._allowance = 0.0
        elif was_close:
            is_long_enough = self._window_episodes in _WINDOW_EPISODES and self._window_steps >= _WINDOW_STEPS
            if not is_long_enough and self._window_episodes < _WINDOW_EPISODES.stop:
                return True
        else:
            return self._episodes >= self._last_window * (
                _LEAST_GROWTH if self._allowance > 0 else _MOST_GROWTH
            )
        self._last_window = self._episodes
        self._window_episodes = self._window_steps = 0
        return False

    def _look_during(self, t: int, is_last: bool) -> None:
        self._work += _WORK_OF_A_CLOSE_STEP
        if t == 0 or self._forgotten_steps:
            return
        tables = self.tables.watched
        is_a_power_of_two = t & (t - 1) == 0
        is_a_spot_check = is_a_power_of_two or (is_last and len(self._endings) == 1)
        if not is_a_spot_check:
            if self._work > _MOST_WORK_IN_AN_EPISODE:
                return
            if self._episodes > _EPISODES_WITH_EVERY_LOOK:
                tables = [table for table in tables if table.changes_within_episodes]
        self._look(t, tables)
        for table in tables:
            if table.number in self._looks and self._looks[table.number][-1][1]:
                table.changes_within_episodes = True

    def _look(self, t: int, tables: list[WatchedTable]) -> None:
        for number, (slots, values) in self.tables.look(tables).items():
            self._looks.setdefault(number, []).append((t, slots, values))
        self._work += sum([table.work for table in tables])

    def _forget_steps(self) -> None:
        """An episode that never ends must not fill the memory. Its latest steps are kept."""
        half = LONGEST_EPISODE // 2
        self._count_pairs(half)
        self._send_tally()
        self._forgotten_steps += half
        self._forgotten_return += float(sum(self._rewards[:half]))
        del self._observations[:half], self._actions[:half], self._rewards[:half], self._endings[1:]
        self.is_whole = False

    def _count_pairs(self, steps: int) -> None:
        """Of the episode's first so many steps."""
        observations, actions = self._pairs[self._site]
        observations += self._observations[:steps] if self._is_discrete else [()] * steps
        actions += self._actions[:steps]
        self._untallied_steps += steps

    def _send_tally(self) -> None:
        for site, pairs in self._pairs.items():
            visits = self._tally.visits[site] = {}
            for (observation, action), count in Counter(zip(*pairs)).items():
                pair = self._key_of(observation), action
                visits[pair] = visits.get(pair, 0) + count
        self._send(self._tally)
        self._tally, self._untallied_steps = _empty_tally(), 0
        self._pairs.clear()

    def _send_news(self) -> None:
        for table in self.tables.watched:
            if news := table.news():
                self._send(news)

    def _send_episode(self) -> None:
        length = len(self._actions)
        self._look(length, self.tables.watched)
        if self._forgotten_steps:  # so the steps at which it looked are not among those kept
            self._looks = {
                number: [(0, *look[1:]) for look in looks] for number, looks in self._looks.items()
            }
        self._allowance -= self._work
        self._window_episodes += 1
        self._window_steps += length
        self._send_tally()
        self._send_news()
        terminated = {steps - self._forgotten_steps - 1 for steps, has_ended in self._endings if has_ended}
        self._send(
            Episode(
                number=self._episodes,
                site=self._site,
                observations=[self._key_of(observation) for observation in self._observations],
                actions=self._actions,
                rewards=[float(reward) for reward in self._rewards],
                terminated=[t in terminated for t in range(length)],
                looks=self._looks,
                variables=self._variables,
                new_literals=self.tables.take_literals(),
                is_whole=self.is_whole,
                drew_luck=self.drew_luck,
            )
        )


def _empty_tally() -> Tally:
    return Tally([], [], [], [], [], [], {})
