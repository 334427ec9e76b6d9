"""On-policy Monte Carlo control that stores an ε-soft policy and samples from it."""

import gymnasium as gym
import numpy as np


def generate_episode(env, policy, rng):
    steps = []
    state, _ = env.reset()
    while True:
        action = int(rng.choice(len(policy[state]), p=policy[state]))
        next_state, reward, terminated, truncated, _ = env.step(action)
        steps.append((state, action, reward))
        if terminated or truncated:
            return steps
        state = next_state


def mc_control(env, num_episodes, gamma=0.9, epsilon=0.2, seed=0):
    rng = np.random.default_rng(seed)
    nS, nA = env.observation_space.n, env.action_space.n
    Q = np.zeros((nS, nA))
    N = np.zeros((nS, nA), dtype=int)
    policy = np.ones((nS, nA)) / nA
    for _ in range(num_episodes):
        steps = generate_episode(env, policy, rng)
        seen = set()
        for t, (s, a, _) in enumerate(steps):
            if (s, a) in seen:
                continue
            seen.add((s, a))
            G = sum(gamma**k * step[2] for k, step in enumerate(steps[t:]))
            N[s, a] += 1
            Q[s, a] += (G - Q[s, a]) / N[s, a]
            greedy = Q[s] == Q[s].max()
            policy[s] = epsilon / nA + (1 - epsilon) * greedy / greedy.sum()
    return Q, policy


if __name__ == "__main__":
    lake = gym.make("FrozenLake-v1", is_slippery=False)
    lake.reset(seed=0)
    values, learned = mc_control(lake, 1000)
    print(values.max(axis=1).reshape(4, 4).round(2))
    print(learned.argmax(axis=1).reshape(4, 4))
