"""Q-learning in a home-made maze whose states are (row, column) tuples."""

import random
from collections import defaultdict

import gymnasium as gym
from gymnasium import spaces

MAZE = ["....#", ".##..", "...#.", "#.X..", "...#G"]
MOVES = [(-1, 0), (0, 1), (1, 0), (0, -1)]


class MazeEnv(gym.Env):
    def __init__(self):
        self.observation_space = spaces.Tuple((spaces.Discrete(5), spaces.Discrete(5)))
        self.action_space = spaces.Discrete(4)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.cell = (0, 0)
        return self.cell, {}

    def step(self, action):
        row, col = self.cell[0] + MOVES[action][0], self.cell[1] + MOVES[action][1]
        if 0 <= row < 5 and 0 <= col < 5 and MAZE[row][col] != "#":
            self.cell = (row, col)
        tile = MAZE[self.cell[0]][self.cell[1]]
        return self.cell, {"G": 1.0, "X": -1.0}.get(tile, 0.0), tile in "GX", False, {}


random.seed(10)
env = gym.wrappers.TimeLimit(MazeEnv(), max_episode_steps=80)
env.reset(seed=10)
values = defaultdict(lambda: [0.0, 0.0, 0.0, 0.0])
alpha, gamma, epsilon = 0.3, 0.9, 0.1

for _ in range(400):
    cell, _ = env.reset()
    while True:
        if random.random() < epsilon:
            action = random.randrange(4)
        else:
            action = max(range(4), key=lambda a: (values[cell][a], random.random()))
        next_cell, reward, terminated, truncated, _ = env.step(action)
        target = reward + (0.0 if terminated else gamma * max(values[next_cell]))
        values[cell][action] += alpha * (target - values[cell][action])
        cell = next_cell
        if terminated or truncated:
            break

print("value of the start:", round(max(values[0, 0]), 3))
