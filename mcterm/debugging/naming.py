"""What to call a script's states and actions."""

from mcterm.debugging.observed import ObservedTable
from mcterm.debugging.probe.messages import Key
from mcterm.support.text import number, printable
from mcterm.worlds.level import Level


class Names:
    """As the script has them, so that its author can look them up, and in the level's words too."""

    def __init__(self, table: ObservedTable, level: Level | None) -> None:
        self._table, self._level = table, level

    def state(self, observation: Key) -> str:
        parts = [number(part, 3) if isinstance(part, float) else printable(part) for part in observation]
        return f"state {parts[0]}" if len(parts) == 1 else f"state ({', '.join(parts)})"

    def action(self, action: int) -> str:
        name = self._level.actions[action] if self._level else ""
        return f"action {action} ({name})" if name and not name.isdecimal() else f"action {action}"

    def pair(self, observation: Key, action: int) -> str:
        return f"{self.state(observation)}, {self.action(action)}"

    def pair_at(self, slot: int) -> str:
        if found := self._table.observation_of(slot):
            return self.pair(*found)
        return f"entry {printable(list(self._table.log.key(slot)))}"
