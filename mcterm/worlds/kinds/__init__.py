"""The kinds of level that a file can name. Each is one subclass of `Level`, in a module of its own."""

from mcterm.worlds.kinds.blackjack import BlackjackLevel
from mcterm.worlds.kinds.grid import GridLevel
from mcterm.worlds.kinds.lake import LakeLevel
from mcterm.worlds.kinds.racetrack import RacetrackLevel
from mcterm.worlds.level import Level

USUAL_KIND = GridLevel.kind
KINDS: dict[str, type[Level]] = {
    kind.kind: kind for kind in (GridLevel, LakeLevel, RacetrackLevel, BlackjackLevel)
}
