"""Every-visit Monte Carlo for Blackjack in a 32×11×2×2 array, tested after training."""

import gymnasium as gym
import numpy as np

rng = np.random.default_rng(11)
env = gym.make("Blackjack-v1")
env.reset(seed=11)

gamma = 0.9
epsilon = 0.2
Q = np.zeros((32, 11, 2, 2))
totals = np.zeros(Q.shape)
counts = np.zeros(Q.shape)

for _ in range(3500):
    obs, _ = env.reset()
    hand = []
    playing = True
    while playing:
        player, dealer, ace = obs
        action = int(Q[player, dealer, int(ace)].argmax())
        if rng.random() < epsilon:
            action = int(rng.integers(2))
        obs, reward, terminated, truncated, _ = env.step(action)
        hand.append(((player, dealer, int(ace), action), reward))
        playing = not (terminated or truncated)
    G = 0.0
    while hand:
        index, reward = hand.pop()
        G = reward + gamma * G
        totals[index] += G
        counts[index] += 1
        Q[index] = totals[index] / counts[index]

money = 0
for _ in range(500):
    obs, _ = env.reset()
    over = False
    while not over:
        obs, payout, over, _, _ = env.step(int(np.argmax(Q[obs[0], obs[1], int(obs[2])])))
    money += payout
print("average payout:", money / 500)
