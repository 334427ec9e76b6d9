"""Turning the kernel's records of an episode into the events of a trace."""

from collections.abc import Iterator

import numpy as np

from mcterm.learning.settings import Settings
from mcterm.learning.trace import Change, Choice, Estimate, Move, Update
from mcterm.support.arrays import Records, members
from mcterm.worlds.model import Model


def events_of(model: Model, settings: Settings, steps: Records, traced: Records) -> list[Move | Update]:
    """`steps` and `traced` each have a record for every step."""
    moves, changes = _moves(model, settings, steps["reward"].tolist(), traced), _changes(traced)
    if not settings.bootstraps:
        return [*moves, *_backward_pass(settings, moves, changes, traced["ratio"].tolist())]
    events: list[Move | Update] = []
    for t, (next_value, target) in enumerate(traced[["next_value", "target"]].tolist()):
        events += [moves[t], Update(t, next_value, target, changes[t])]
    return events


def _moves(model: Model, settings: Settings, rewards: list[float], traced: Records) -> list[Move]:
    states, actions, ks = (part.tolist() for part in np.unravel_index(traced["outcome"], model.next.shape))
    moves = []
    for t, (reward, greedy) in enumerate(zip(rewards, traced["greedy"].tolist(), strict=True)):
        explored = actions[t] not in members(greedy)
        choice = _choice(settings, t, explored, greedy)
        moves.append(Move(states[t], actions[t], ks[t], reward, choice, explored))
    return moves


def _choice(settings: Settings, t: int, explored: bool, greedy: int) -> Choice:
    if t == 0 and settings.algorithm.starts_anywhere:
        return Choice.ANY_START
    if explored:
        return Choice.EXPLORING
    if settings.policy:
        return Choice.POLICY
    return Choice.TIE if greedy.bit_count() > 1 else Choice.GREEDY


def _changes(traced: Records) -> list[Change | None]:
    estimates = traced[list(Estimate._fields)].tolist()
    others = traced[["updated", "q_before", "target", "step_size", "policy_before", "policy_after"]].tolist()
    return [
        Change(q_before, target, step_size, Estimate(*estimate), before, after) if updated else None
        for estimate, (updated, q_before, target, step_size, before, after) in zip(
            estimates, others, strict=True
        )
    ]


def _backward_pass(
    settings: Settings, moves: list[Move], changes: list[Change | None], ratios: list[float]
) -> Iterator[Update]:
    g = 0.0
    for t in reversed(range(len(moves))):
        ratio = ratios[t] if settings.off_policy else 1.0
        if ratio == 0 and settings.averages_by_weight:
            return
        next_value, g = g, settings.gamma * g + moves[t].reward
        yield Update(t, next_value, g, changes[t], ratio)
