"""Every-visit, constant-α Monte Carlo on the cliff, in a float32 table."""

import gymnasium as gym
import numpy as np

n_episodes = 300
max_steps = 300
alpha = 0.1
gamma = 0.99

np.random.seed(1)
env = gym.make("CliffWalking-v1")
env.reset(seed=1)
q_table = np.zeros((48, 4), dtype=np.float32)
scores = []

for i in range(n_episodes):
    epsilon = max(0.05, 0.3 - i / 500)
    state, _ = env.reset()
    states, actions, rewards = [], [], []
    for _ in range(max_steps):
        explore = np.random.uniform() < epsilon
        action = np.random.randint(0, 4) if explore else int(q_table[state].argmax())
        new_state, reward, terminated, truncated, _ = env.step(action)
        states.append(state)
        actions.append(action)
        rewards.append(reward)
        state = new_state
        if terminated or truncated:
            break

    returns = []
    G = 0.0
    for r in reversed(rewards):
        G = r + gamma * G
        returns.insert(0, G)
    for s, a, g in zip(states, actions, returns, strict=True):
        q_table[s, a] += alpha * (g - q_table[s, a])
    scores.append(sum(rewards))

print("first 50:", np.mean(scores[:50]), "last 50:", np.mean(scores[-50:]))
