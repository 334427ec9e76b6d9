"""A Q-learning player for Blackjack, with its scores kept by RecordEpisodeStatistics."""

from collections import defaultdict

import gymnasium as gym
import numpy as np

HANDS = 4000


class Player:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)
        self.q_values = defaultdict(lambda: np.zeros(2))
        self.step_size = 0.1
        self.gamma = 0.95
        self.epsilon = 1.0

    def decide(self, obs):
        if self.rng.random() < self.epsilon:
            return int(self.rng.integers(2))
        return int(self.q_values[obs].argmax())

    def observe(self, obs, action, reward, next_obs, terminated):
        best_next = 0.0 if terminated else self.q_values[next_obs].max()
        row = self.q_values[obs]
        row[action] += self.step_size * (reward + self.gamma * best_next - row[action])


env = gym.wrappers.RecordEpisodeStatistics(gym.make("Blackjack-v1"), buffer_length=1000)
env.reset(seed=13)
player = Player(seed=13)

for _ in range(HANDS):
    obs, info = env.reset()
    while "episode" not in info:
        action = player.decide(obs)
        next_obs, reward, terminated, truncated, info = env.step(action)
        player.observe(obs, action, reward, next_obs, terminated)
        obs = next_obs
    player.epsilon = max(0.1, player.epsilon - 2 / HANDS)

print("mean of the last 1000 hands:", np.mean(env.return_queue))
env.close()
