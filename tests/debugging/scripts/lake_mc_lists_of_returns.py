"""The book's pseudocode word for word: lists of returns, averaged with np.mean."""

import random

import gymnasium as gym
import numpy as np

random.seed(1)
env = gym.make("FrozenLake-v1", is_slippery=False)
gamma = 0.9
epsilon = 0.25
actions = [0, 1, 2, 3]

Q = {(s, a): 0.0 for s in range(16) for a in actions}
Returns = {(s, a): [] for s in range(16) for a in actions}


def pi(s):
    if random.random() < epsilon:
        return random.choice(actions)
    top = max(Q[(s, a)] for a in actions)
    return random.choice([a for a in actions if Q[(s, a)] == top])


for k in range(800):
    S, A, R = [], [], [None]
    s, _ = env.reset(seed=k)
    while True:
        a = pi(s)
        S.append(s)
        A.append(a)
        s, r, terminated, truncated, _ = env.step(a)
        R.append(r)
        if terminated or truncated:
            break
    G = 0
    for t in range(len(S) - 1, -1, -1):
        G = gamma * G + R[t + 1]
        if not any(S[i] == S[t] and A[i] == A[t] for i in range(t)):
            Returns[(S[t], A[t])].append(G)
            Q[(S[t], A[t])] = np.mean(Returns[(S[t], A[t])])

for row in range(4):
    print(" ".join("<v>^"[max(actions, key=lambda a: Q[(4 * row + col, a)])] for col in range(4)))
