"""Q-learning on the slippery lake from an optimistic table, with terminal states masked out."""

import gymnasium as gym
import numpy as np

lr = 0.2
gamma = 0.95
epsilon = 0.1

rng = np.random.default_rng(9)
env = gym.make("FrozenLake-v1")
env.reset(seed=9)
env.action_space.seed(9)
Q = np.full((16, 4), 1.0)
outcomes = []

for _ in range(1200):
    s, _ = env.reset()
    done = False
    while not done:
        a = env.action_space.sample() if rng.random() < epsilon else int(Q[s].argmax())
        s1, r, terminated, truncated, _ = env.step(a)
        Q[s, a] = (1 - lr) * Q[s, a] + lr * (r + gamma * Q[s1].max() * (not terminated))
        s = s1
        done = terminated or truncated
    outcomes.append(r)

print("success in the last 300 episodes:", np.mean(outcomes[-300:]))
