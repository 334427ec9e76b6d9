"""Opening a level with a table made elsewhere, for `--table`."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from mcterm.analysis.chain import action_values
from mcterm.analysis.table import Table
from mcterm.formats.grading import Grader
from mcterm.formats.tables import read_table
from mcterm.learning.agent import Agent
from mcterm.learning.given_table import preferring, starting_from
from mcterm.learning.resolution import Choices
from mcterm.learning.sources import OVERRIDES, is_save, open_run
from mcterm.support import limits
from mcterm.support.arrays import best_of
from mcterm.support.errors import SettingError
from mcterm.support.text import printable

READING_FLAGS = ("actions", "layout", "holds")


class TableRun(NamedTuple):
    agent: Agent  # untrained, and starting from the table
    episodes: int | None  # that were asked for
    name: str  # of its file
    reading: str
    warnings: list[str]

    @property
    def view(self) -> str:
        """The name of the one that shows it best."""
        return "values" if self.agent.snapshot().given().any() else "policy"


def open_table(source: str, path: str, options: Choices) -> TableRun:
    """`options` holds settings, map flags, and the flags that say how to read the table."""
    if is_save(source):
        raise SettingError("table", "a save has its own Q. Give a level with --table.")
    if options.get("policy") is not None:
        raise SettingError("policy", "the table is the policy here. Leave out --policy or --table.")
    actions, layout, holds = (options.get(name) for name in READING_FLAGS)
    given = {name: value for name, value in options.items() if name not in READING_FLAGS}
    agent, episodes = open_run(source, given)
    level = agent.level
    if level.model.state_count > limits.EXACT_BY_DEFAULT_STATES:
        table = read_table(level, path, actions, layout, holds)
        warnings = table.warnings
    else:  # grading it is what shows that another order or level fits far better
        map_flags = {name: given.get(name) for name in OVERRIDES}
        grader = Grader(level, source, actions, given.get("gamma"), None, None, layout, holds, map_flags)
        grade = grader.grade(path)
        table, warnings = grade.table, grade.warnings
    # An export has its own γ, and a table has no need of the heavy exploring that a new run begins with.
    usual = agent.settings
    suited = {"gamma": usual.gamma if table.run.gamma is None else table.run.gamma}
    if usual.epsilon.over > 0:
        suited["epsilon"] = usual.epsilon.end
    level = level.with_agent_settings({}) if usual.policy else level  # which would predict some other policy
    agent = Agent(level, **suited | dict(usual.choices))
    started, remark = _started(agent, table)
    reading = f"Read as {table.reading}. {remark}".strip()
    return TableRun(started, episodes, printable(Path(path).name), reading, warnings)


def _started(agent: Agent, table: Table) -> tuple[Agent, str]:
    """Also returns anything to say about that."""
    model = agent.level.model
    if table.q is not None and not table.run.has_policy:
        # Where Q is silent the table may still have a policy, as in hitting below 12.
        assert table.policy is not None
        is_silent = (best_of(table.q) == model.legal).all(axis=1, keepdims=True)
        actions = np.where(is_silent, best_of(table.policy), model.legal)
        return preferring(starting_from(agent, table.q, table.given), actions), ""
    if table.v is not None:
        q = np.zeros(model.legal.shape)
        q[model.observations[::-1]] = action_values(model, table.v[model.observations], agent.gamma)[::-1]
        return starting_from(agent, q, table.given), "Its Q is one step's reward, plus γ × the next value."
    assert table.policy is not None
    likeliest = best_of(table.policy)
    remark = "It plays its likeliest action in each state." if table.policy[~likeliest].any() else ""
    return preferring(agent, likeliest), remark
