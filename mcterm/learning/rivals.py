"""Agents that are to be compared: they differ in what is named, and in what their methods need."""

from collections.abc import Sequence

from mcterm.learning.agent import Agent
from mcterm.learning.policies import fixed_policy, policy_of, with_policy_named
from mcterm.learning.resolution import Choices, resolve_variations, rival_settings
from mcterm.learning.settings import parse
from mcterm.learning.state import untrained_state
from mcterm.worlds.level import Level


def new_rivals(level: Level, shared: Choices, variations: Sequence[Choices]) -> list[Agent]:
    """One untrained agent for each variation, all with one seed."""
    runs = resolve_variations(level, with_policy_named(shared), list(map(with_policy_named, variations)))
    return [
        Agent(level, untrained_state(level, settings, policy_of(level, settings, {**shared, **variation})))
        for settings, variation in zip(runs, variations, strict=True)
    ]


def duel_with(agent: Agent, changes: Choices) -> list[Agent]:
    """Two untrained agents: one with this agent's settings, and one that differs by `changes`."""
    level, first = agent.level, agent.fresh()
    settings = rival_settings(level, first.settings, changes)
    policy = first.state().fixed_policy
    if settings.policy != first.settings.policy:
        policy = fixed_policy(level, settings.policy)
    return [first, Agent(level, untrained_state(level, settings, policy))]


def restarted(agent: Agent, changes: Choices) -> Agent:
    """An untrained agent with this one's settings, but for these. A policy of None is no fixed policy."""
    if changes.keys() <= {"seed"}:
        return agent.fresh(parse("seed", changes["seed"]) if changes else None)
    settings = agent.settings
    kept = {"seed": settings.seed, "method": settings.method, **settings.choices}
    if settings.policy:
        kept["policy"] = settings.policy if agent.level.named_policy(settings.policy) is not None else agent
    return Agent(agent.level, **{**kept, **changes})


def notes_of(agents: Sequence[Agent]) -> list[str]:
    """Which of the level's settings were set aside for any of them, each said once."""
    return list(dict.fromkeys(note for agent in agents for note in agent.notes))
