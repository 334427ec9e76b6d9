"""Every-visit Monte Carlo in plain Python lists, with no numpy."""

import random

import gymnasium as gym

random.seed(3)
env = gym.make("FrozenLake-v1", map_name="4x4", is_slippery=True)
env.reset(seed=3)
n_states = env.observation_space.n
n_actions = env.action_space.n

q = [[0.0] * n_actions for _ in range(n_states)]
n = [[0] * n_actions for _ in range(n_states)]
discount = 0.98
eps = 1.0
wins = 0

for game in range(1, 3001):
    history = []
    pos = env.reset()[0]
    over = False
    while not over:
        if random.random() < eps:
            move = random.randint(0, n_actions - 1)
        else:
            move = random.choice([i for i in range(n_actions) if q[pos][i] == max(q[pos])])
        new_pos, reward, ended, timeout, _ = env.step(move)
        history.append([pos, move, reward])
        pos = new_pos
        over = ended or timeout
    wins += reward

    total = 0
    for pos, move, reward in history[::-1]:
        total = reward + discount * total
        n[pos][move] += 1
        q[pos][move] += (total - q[pos][move]) / n[pos][move]

    eps = max(0.1, eps * 0.998)
    if game % 1000 == 0:
        print("game", game, "wins", wins)
        wins = 0
