"""First-visit Monte Carlo for Blackjack, with a defaultdict of arrays inside a function."""

from collections import defaultdict

import gymnasium as gym
import numpy as np


def epsilon_greedy(env, values, epsilon):
    if np.random.random() < epsilon:
        return env.action_space.sample()
    return int(np.argmax(values))


def train(env, num_episodes, discount=1.0):
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    N = defaultdict(lambda: np.zeros(env.action_space.n))
    for i_episode in range(1, num_episodes + 1):
        epsilon = max(0.1, 1 - i_episode / 1500)
        episode = []
        state, _ = env.reset()
        done = False
        while not done:
            action = epsilon_greedy(env, Q[state], epsilon)
            next_state, reward, terminated, truncated, _ = env.step(action)
            episode.append((state, action, reward))
            done = terminated or truncated
            state = next_state
        G = 0
        for t in reversed(range(len(episode))):
            state, action, reward = episode[t]
            G = discount * G + reward
            if (state, action) not in [x[:2] for x in episode[:t]]:
                N[state][action] += 1
                Q[state][action] += (G - Q[state][action]) / N[state][action]
    return Q


np.random.seed(7)
blackjack = gym.make("Blackjack-v1", sab=True)
blackjack.reset(seed=7)
blackjack.action_space.seed(7)
result = train(blackjack, 4000)
print("20 against a ten (stick, hit):", result[(20, 10, 0)])
