"""Constant-α Monte Carlo on the big lake, from optimistic values held by row, column and action."""

import gymnasium as gym
import numpy as np

SIZE = 8
ALPHA = 0.1
GAMMA = 0.97
EPSILON = 0.1

rng = np.random.default_rng(0)
env = gym.make("FrozenLake-v1", map_name="8x8", is_slippery=False)
env.reset(seed=0)
q_grid = np.full((SIZE, SIZE, 4), 0.5)
successes = []

for _ in range(1200):
    obs, _ = env.reset()
    path = []
    finished = False
    while not finished:
        row, col = divmod(obs, SIZE)
        if rng.random() < EPSILON:
            action = int(rng.integers(4))
        else:
            action = int(np.argmax(q_grid[row, col] + 1e-9 * rng.random(4)))
        obs, reward, terminated, truncated, _ = env.step(action)
        path.append((row, col, action, reward))
        finished = terminated or truncated
    successes.append(reward)

    G = 0.0
    first_returns = {}
    for row, col, action, reward in reversed(path):
        G = reward + GAMMA * G
        first_returns[row, col, action] = G  # an earlier visit overwrites a later one
    for index, G in first_returns.items():
        q_grid[index] += ALPHA * (G - q_grid[index])

print(f"success in the last 200 episodes: {np.mean(successes[-200:]):.0%}")
