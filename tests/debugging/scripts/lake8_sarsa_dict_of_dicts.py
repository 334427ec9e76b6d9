"""Sarsa on the firm 8×8 lake in a dict of dicts, with a step size that decays."""

import random

import gymnasium as gym

random.seed(2)
env = gym.make("FrozenLake-v1", map_name="8x8", is_slippery=False)
env.reset(seed=2)
ACTIONS = range(4)
Q = {s: dict.fromkeys(ACTIONS, 0.0) for s in range(64)}
gamma = 0.95
alpha = 0.5
epsilon = 0.1


def policy(s):
    if random.random() < epsilon:
        return random.choice(ACTIONS)
    best = max(Q[s].values())
    return random.choice([a for a, value in Q[s].items() if value == best])


reached = 0
for _ in range(1500):
    s, _ = env.reset()
    a = policy(s)
    terminated = truncated = False
    while not terminated and not truncated:
        s_, r, terminated, truncated, _ = env.step(a)
        a_ = policy(s_)
        Q[s][a] += alpha * (r + gamma * Q[s_][a_] - Q[s][a])
        s, a = s_, a_
    reached += r
    alpha = max(0.05, alpha * 0.999)

print("reached the goal", int(reached), "times")
