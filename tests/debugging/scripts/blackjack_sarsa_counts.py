"""Sarsa for Blackjack with a step size of 1/N and an ε that falls as a state is visited."""

import gymnasium as gym
import numpy as np

N0 = 5
np.random.seed(17)
env = gym.make("Blackjack-v1", sab=True)
env.reset(seed=17)
Q = np.zeros((32, 11, 2, 2))
N = np.zeros((32, 11, 2, 2))


def pick(state):
    epsilon = min(0.3, N0 / (N0 + N[state].sum()))
    if np.random.rand() < epsilon:
        return np.random.randint(2)
    return int(np.argmax(Q[state]))


results = []
for _ in range(4000):
    state, _ = env.reset()
    action = pick(state)
    done = False
    while not done:
        next_state, reward, done, _, _ = env.step(action)
        next_action = pick(next_state)
        target = reward if done else reward + Q[next_state][next_action]
        N[state][action] += 1
        Q[state][action] += (target - Q[state][action]) / N[state][action]
        state, action = next_state, next_action
    results.append(reward)

print("mean of the last 1000 hands:", np.mean(results[-1000:]))
