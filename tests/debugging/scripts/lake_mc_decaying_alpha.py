"""First-visit Monte Carlo with schedules for α and ε, and a greedy test every 500 episodes."""

import gymnasium as gym
import numpy as np

EPISODES = 3000
GAMMA = 0.99
alphas = np.geomspace(0.1, 0.01, EPISODES)
epsilons = np.geomspace(1.0, 0.1, EPISODES)

rng = np.random.default_rng(1)
env = gym.make("FrozenLake-v1")
env.reset(seed=1)
Q = np.zeros((env.observation_space.n, env.action_space.n))


def rollout(epsilon):
    trajectory = []
    s, _ = env.reset()
    term = trunc = False
    while not (term or trunc):
        explore = rng.random() < epsilon or not Q[s].any()
        a = int(rng.integers(0, 4) if explore else Q[s].argmax())
        s2, r, term, trunc, _ = env.step(a)
        trajectory.append((s, a, r))
        s = s2
    return trajectory


for e in range(EPISODES):
    trajectory = rollout(epsilons[e])
    rewards = np.array([r for _, _, r in trajectory])
    discounts = GAMMA ** np.arange(len(rewards))
    visited = np.zeros(Q.shape, dtype=bool)
    for t, (s, a, _) in enumerate(trajectory):
        if not visited[s, a]:
            visited[s, a] = True
            G = discounts[: len(rewards) - t] @ rewards[t:]
            Q[s, a] += alphas[e] * (G - Q[s, a])
    if (e + 1) % 500 == 0:
        print(e + 1, "greedy success:", np.mean([rollout(0.0)[-1][2] for _ in range(30)]))
