"""Sarsa on the cliff, as in the book's example."""

import gymnasium as gym
import numpy as np

alpha = 0.5
gamma = 1.0
epsilon = 0.1

np.random.seed(0)
env = gym.make("CliffWalking-v1", max_episode_steps=200)
env.reset(seed=0)
Q = np.zeros((48, 4))


def choose(state):
    if np.random.rand() < epsilon:
        return np.random.randint(4)
    return int(np.argmax(Q[state]))


totals = []
for _ in range(400):
    state, _ = env.reset()
    action = choose(state)
    total = 0
    while True:
        next_state, reward, terminated, truncated, _ = env.step(action)
        next_action = choose(next_state)
        target = reward if terminated else reward + gamma * Q[next_state, next_action]
        Q[state, action] += alpha * (target - Q[state, action])
        state, action = next_state, next_action
        total += reward
        if terminated or truncated:
            break
    totals.append(total)

print("mean of the last 100 episodes:", np.mean(totals[-100:]))
