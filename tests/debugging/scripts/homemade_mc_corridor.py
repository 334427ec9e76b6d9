"""Every-visit Monte Carlo in a home-made corridor whose floor sometimes slips."""

import gymnasium as gym
import numpy as np


class Corridor(gym.Env):
    def __init__(self, length=7):
        self.length = length
        self.observation_space = gym.spaces.Discrete(length)
        self.action_space = gym.spaces.Discrete(2)

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.position = 0
        self.clock = 0
        return self.position, {}

    def step(self, action):
        move = 1 if action == 1 else -1
        if self.np_random.random() < 0.15:
            move = -move
        self.position = min(max(self.position + move, 0), self.length - 1)
        self.clock += 1
        arrived = self.position == self.length - 1
        return self.position, 10.0 if arrived else -1.0, arrived, self.clock >= 60, {}


np.random.seed(6)
env = Corridor()
env.reset(seed=6)
gamma = 0.9
Q = np.zeros((7, 2))
N = np.zeros((7, 2))

for episode in range(1, 801):
    epsilon = max(0.1, 0.99**episode)
    s, _ = env.reset()
    buffer = []
    done = False
    while not done:
        a = np.random.randint(2) if np.random.rand() < epsilon else int(np.argmax(Q[s]))
        s_next, r, terminated, truncated, _ = env.step(a)
        buffer.append((s, a, r))
        s = s_next
        done = terminated or truncated
    G = 0
    for s, a, r in reversed(buffer):
        G = r + gamma * G
        N[s, a] += 1
        Q[s, a] += 1 / N[s, a] * (G - Q[s, a])

print(Q.round(2))
