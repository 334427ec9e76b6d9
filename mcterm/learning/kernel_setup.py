"""Turning an agent's state and settings into the kernel's arrays and numbers."""

import numpy as np

from mcterm.learning import kernel_data
from mcterm.learning.settings import Settings
from mcterm.learning.state import AgentState, copy_estimates
from mcterm.support.arrays import to_masks
from mcterm.worlds.level import Level


def learner_state(level: Level, state: AgentState) -> kernel_data.LearnerState:
    """The kernel's arrays. The best actions are still to be worked out."""
    legal = to_masks(level.model.legal)
    best = legal.copy()
    clock = np.zeros(1, kernel_data.CLOCK)
    clock["rng_state"], clock["start_rng_state"] = state.rng_states
    clock["episodes"], clock["changed_at"], clock["bin_shift"] = (
        state.episodes,
        state.changed_at,
        state.bin_shift,
    )
    return kernel_data.LearnerState(
        estimates=copy_estimates(state.estimates).ravel(),
        legal=legal,
        best=best,
        policy=best if state.fixed_policy is None else to_masks(state.fixed_policy) & legal,
        seen_in=np.zeros(state.estimates.size, np.int64),
        steps=np.zeros(state.settings.max_steps, kernel_data.STEP),
        trace=kernel_data.NO_TRACE,
        bins=state.bins.copy(),
        clock=clock,
    )


def kernel_settings(level: Level, settings: Settings) -> kernel_data.KernelSettings:
    return kernel_data.KernelSettings(
        update=settings.algorithm.kernel_update(settings),
        traced=False,
        every_visit=settings.visits == "every",
        exploring_starts=settings.algorithm.starts_anywhere,
        gamma=settings.gamma,
        alpha=0.0 if settings.alpha_scale else float(settings.alpha),
        alpha_scale=settings.alpha_scale or 1.0,
        epsilon_start=settings.epsilon.start,
        epsilon_end=settings.epsilon.end,
        epsilon_over=settings.epsilon.over,
        epsilon_since=settings.epsilon.since,
        max_steps=np.uint64(settings.max_steps),
        actions=np.uint64(len(level.actions)),
    )
