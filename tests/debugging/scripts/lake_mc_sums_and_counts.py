"""First-visit Monte Carlo on the slippery lake, with a sum and a count for each pair."""

import gymnasium as gym
import numpy as np

EPISODES = 2000
GAMMA = 0.95
EPSILON = 0.2

np.random.seed(0)
env = gym.make("FrozenLake-v1")
env.reset(seed=0)
Q = np.zeros((16, 4))
returns_sum = np.zeros((16, 4))
returns_count = np.zeros((16, 4))

for _ in range(EPISODES):
    episode = []
    state, info = env.reset()
    done = False
    while not done:
        if np.random.rand() < EPSILON:
            action = np.random.randint(4)
        else:
            best = np.flatnonzero(Q[state] == Q[state].max())
            action = int(best[np.random.randint(len(best))])
        next_state, reward, terminated, truncated, info = env.step(action)
        episode.append((state, action, reward))
        state = next_state
        done = terminated or truncated

    pairs = [(s, a) for s, a, r in episode]
    G = 0
    for t in reversed(range(len(episode))):
        s, a, r = episode[t]
        G = GAMMA * G + r
        if (s, a) not in pairs[:t]:
            returns_sum[s, a] += G
            returns_count[s, a] += 1
            Q[s, a] = returns_sum[s, a] / returns_count[s, a]

print(np.round(Q, 3))
