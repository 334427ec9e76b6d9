"""First-visit Monte Carlo for Taxi in a dict of dicts, with its settings on the command line."""

import argparse
import random

import gymnasium as gym

parser = argparse.ArgumentParser()
parser.add_argument("--episodes", type=int, default=300)
parser.add_argument("--gamma", type=float, default=0.5)
parser.add_argument("--alpha", type=float, default=0.3)
parser.add_argument("--epsilon", type=float, default=0.1)
args = parser.parse_args()

random.seed(8)
env = gym.make("Taxi-v4")
env.reset(seed=8)
table = {s: dict.fromkeys(range(6), 0.0) for s in range(500)}
scores = []

for _ in range(args.episodes):
    obs, _ = env.reset()
    log = []
    stop = False
    while not stop:
        act = max(table[obs], key=lambda a: (table[obs][a], random.random()))
        if random.random() < args.epsilon:
            act = random.randrange(6)
        new_obs, rew, terminated, truncated, _ = env.step(act)
        log.append((obs, act, rew))
        obs = new_obs
        stop = terminated or truncated

    gains = [0.0] * (len(log) + 1)
    for t in reversed(range(len(log))):
        gains[t] = log[t][2] + args.gamma * gains[t + 1]
    updated = set()
    for t, (s, a, _) in enumerate(log):
        if (s, a) not in updated:
            updated.add((s, a))
            table[s][a] = (1 - args.alpha) * table[s][a] + args.alpha * gains[t]
    scores.append(sum(step[2] for step in log))

print("first 50:", sum(scores[:50]) / 50, "last 50:", sum(scores[-50:]) / 50)
