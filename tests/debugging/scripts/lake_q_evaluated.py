"""Q-learning on the firm lake, tested on a second environment as it trains."""

import gymnasium as gym
import numpy as np


def evaluate(env, q_table):
    state, _ = env.reset()
    while True:
        state, reward, terminated, truncated, _ = env.step(int(q_table[state].argmax()))
        if terminated or truncated:
            return reward


def train(episodes=600, alpha=0.5, gamma=0.9, epsilon=0.1):
    rng = np.random.default_rng(3)
    env = gym.make("FrozenLake-v1", is_slippery=False)
    test_env = gym.make("FrozenLake-v1", is_slippery=False)
    env.reset(seed=3)
    test_env.reset(seed=4)
    q_table = np.zeros((16, 4))
    for episode in range(1, episodes + 1):
        state, _ = env.reset()
        done = False
        while not done:
            if rng.random() < epsilon:
                action = rng.integers(4)
            else:
                action = rng.choice(np.where(q_table[state] == q_table[state].max())[0])
            new_state, reward, terminated, truncated, _ = env.step(action)
            # The rows of holes and of the goal are never updated, so they stay at zero.
            delta = reward + gamma * np.max(q_table[new_state]) - q_table[state, action]
            q_table[state, action] += alpha * delta
            state = new_state
            done = terminated or truncated
        if episode % 100 == 0:
            print(episode, "greedy reward:", evaluate(test_env, q_table))


train()
