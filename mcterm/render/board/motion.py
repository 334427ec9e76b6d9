"""Where an actor is, and what it is doing, part of the way through a move."""

from enum import Enum, auto
from math import pi, sin
from typing import NamedTuple

import numpy as np

from mcterm.render.board.overlay import Actor, Stride
from mcterm.worlds.model import MISHAPS, Event

_FALL_BEGINS = 0.45  # of the move's time
_LEAN = 0.3  # of a cell: how far it gets towards a wall, or the way that it meant to go


class Mood(Enum):
    STANDING = auto()
    STEPPING = auto()
    DAZED = auto()
    CHEERING = auto()


class Pose(NamedTuple):
    row: float
    column: float
    mood: Mood = Mood.STANDING
    looks: tuple[int, int] = (0, 0)  # down and right
    size: float = 1.0  # it shrinks as it falls


def pose_of(actor: Actor, map_width: int, progress: float) -> Pose:
    """`progress` runs from 0 to 1 over the actor's stride."""
    stride = actor.stride
    if stride is None:
        return Pose(*divmod(actor.cell, map_width))
    if progress >= 1:
        return _afterwards(actor, stride, map_width)

    source, target = (np.array(divmod(cell, map_width), float) for cell in (stride.source, stride.target))
    falls = stride.event in MISHAPS
    travelled = min(progress / _FALL_BEGINS, 1.0) if falls else progress
    place = source + (target - source) * travelled
    is_thwarted = stride.event == Event.BUMPED or (stride.slipped and actor.speed is None)
    if is_thwarted:
        place += np.array(stride.heading) * _LEAN * sin(pi * travelled)

    mood = Mood.STEPPING if int(4 * progress) % 2 else Mood.STANDING
    if (is_thwarted and progress > 0.4) or (falls and travelled == 1):
        mood = Mood.DAZED
    size = min((1 - progress) / (1 - _FALL_BEGINS), 1.0) if falls else 1.0
    return Pose(place[0], place[1], mood, stride.heading, size)


def _afterwards(actor: Actor, stride: Stride, map_width: int) -> Pose:
    row, column = divmod(actor.cell, map_width)
    if stride.event == Event.PIT:
        return Pose(row, column, size=0.0)
    if stride.event == Event.ARRIVED:
        return Pose(row, column, Mood.CHEERING)
    if stride.event == Event.MOVED:
        return Pose(row, column, looks=stride.heading)
    return Pose(row, column, Mood.DAZED)
