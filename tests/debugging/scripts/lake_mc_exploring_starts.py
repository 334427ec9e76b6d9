"""Monte Carlo ES: start on any frozen square with any action, and be greedy after that."""

import random

import gymnasium as gym
import numpy as np

random.seed(5)
env = gym.make("FrozenLake-v1")
env.reset(seed=5)
starts = [i for i, tile in enumerate(env.unwrapped.desc.flatten()) if tile in b"SF"]

gamma = 0.9
Q = np.zeros([16, 4])
visits = np.zeros([16, 4])
policy = [random.randrange(4) for _ in range(16)]

for _ in range(3000):
    env.reset()
    state = random.choice(starts)
    env.unwrapped.s = state
    action = random.randrange(4)
    pairs, rewards = [], []
    while True:
        pairs.append((state, action))
        state, reward, terminated, truncated, _ = env.step(action)
        rewards.append(reward)
        if terminated or truncated:
            break
        action = policy[state]

    G = 0
    for t in range(len(pairs) - 1, -1, -1):
        G = gamma * G + rewards[t]
        if pairs.index(pairs[t]) == t:
            s, a = pairs[t]
            visits[s][a] += 1
            Q[s][a] += (G - Q[s][a]) / visits[s][a]
            if Q[s][a] != 0:
                policy[s] = int(Q[s].argmax())

print(Q.max(axis=1).reshape(4, 4).round(2))
