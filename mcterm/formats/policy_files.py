"""What --policy names: a policy of the level's, a save, or any table that holds one."""

import os
from typing import Any

from mcterm.formats.tables import read_table
from mcterm.learning.policies import policy_probabilities
from mcterm.learning.sources import is_save
from mcterm.support.arrays import Floats
from mcterm.support.errors import InputError, SettingError
from mcterm.support.files import as_path
from mcterm.worlds.level import Level


def read_policy(level: Level, policy: Any, actions: Any = None) -> tuple[Floats, list[str]]:
    """Its probabilities, [observation, action], and for a table what to tell the user of how it was read."""
    is_path = isinstance(policy, str | os.PathLike) and level.named_policy(str(policy).lower()) is None
    if not is_path or not as_path(policy).exists():
        return policy_probabilities(level, policy), []
    try:
        if is_save(as_path(policy)):
            return policy_probabilities(level, policy), []
        table = read_table(level, policy, actions)
    except SettingError:
        raise
    except InputError as error:
        raise SettingError("policy", str(error)) from None
    if table.policy is None:
        raise SettingError("policy", f"{policy} holds state values, and not a policy.")
    return table.policy, [f"{policy} was read as {table.reading}.", *table.warnings]
