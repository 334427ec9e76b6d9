"""What a blind player knows: for each room and key, what came of pressing it."""

from mcterm.game.campaign.blind import KEYS, BlindGame, Experience
from mcterm.render.palette import Line, Palette
from mcterm.support.text import signed
from mcterm.worlds.board import ARROWS

_ROOM_WIDTH = 7


def draw_notebook(game: BlindGame, width: int, height: int, palette: Palette) -> list[Line]:
    """A line for each room. If they do not all fit, the one that the player is in stays in sight."""
    column = min((width - _ROOM_WIDTH) // len(KEYS), 18)
    latest = {(each.room, each.key): each for each in game.experiences}
    policy, rooms = game.policy, list(game.states)
    has_room_for_gaps = 2 * len(rooms) < height
    first = max(rooms.index(game.room) + 2 - height, 0)
    heads = "".join(f"key {ARROWS[key]}".center(column) for key in KEYS)
    lines = [[palette("room".ljust(_ROOM_WIDTH) + heads, "faint")]]
    for room in rooms[first:]:
        name = palette.chip(f" ▸ {room} ", palette.accent) if room == game.room else palette(f"   {room} ")
        line = [name, palette("  ")]
        for key in range(len(KEYS)):
            text, colour = _entry(latest.get((room, key)))
            if policy.get(room) == key:
                line.append(palette(f"[{text}]".center(column), colour, bold=True))
            else:
                line.append(palette(text.center(column), colour))
        if has_room_for_gaps:
            lines.append([])
        lines.append(line)
    return lines


def _entry(experience: Experience | None) -> tuple[str, str]:
    """Its text, and the name of its colour."""
    if experience is None:
        return "?", "faint"
    reward = signed(experience.reward)
    if experience.leads_to is None:
        return f"{reward} end", "reward" if experience.reward > 0 else "bad"
    if experience.leads_to == experience.room:
        return f"{reward} stay", "faint"
    return f"{reward} to {experience.leads_to}", "text"
