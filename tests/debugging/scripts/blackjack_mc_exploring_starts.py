"""Monte Carlo ES for Blackjack: a random deal, a random first action, then a stored greedy policy."""

import random
from collections import defaultdict

import gymnasium as gym

STICK, HIT = 0, 1
random.seed(21)
env = gym.make("Blackjack-v1", natural=False, sab=False)
env.reset(seed=21)

action_values = defaultdict(float)
returns = defaultdict(list)
policy = {}


def play_hand():
    state, _ = env.reset()
    action = random.choice([STICK, HIT])
    steps = []
    while True:
        next_state, reward, terminated, truncated, _ = env.step(action)
        steps.append((state, action, reward))
        if terminated or truncated:
            return steps
        state = next_state
        action = policy.get(state, STICK if state[0] >= 20 else HIT)


for _ in range(4000):
    steps = play_hand()
    seen = set()
    for i, (state, action, _) in enumerate(steps):
        key = (state, action)
        if key not in seen:
            seen.add(key)
            returns[key].append(sum(step[2] for step in steps[i:]))
            action_values[key] = sum(returns[key]) / len(returns[key])
            policy[state] = max((STICK, HIT), key=lambda a: action_values[state, a])

for total in range(21, 11, -1):
    print(total, "".join("SH"[policy.get((total, card, 0), HIT)] for card in range(1, 11)))
