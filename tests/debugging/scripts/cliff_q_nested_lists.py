"""Q-learning on the cliff in nested lists that start at small random values."""

import random

import gymnasium as gym

LEARNING_RATE = 0.4
DISCOUNT = 0.95
EXPLORE = 0.1

random.seed(12)
env = gym.make("CliffWalking-v1")
env.reset(seed=12)
qtable = [[random.uniform(-2, 0) for _ in range(4)] for _ in range(48)]

lengths = []
for _ in range(400):
    here, _ = env.reset()
    steps = 0
    done = False
    while not done and steps < 150:
        if random.random() > EXPLORE:
            best = max(qtable[here])
            action = qtable[here].index(best)
        else:
            action = random.randint(0, 3)
        there, reward, done, _, _ = env.step(action)
        future = 0 if done else max(qtable[there])
        old = qtable[here][action]
        qtable[here][action] = old + LEARNING_RATE * (reward + DISCOUNT * future - old)
        here = there
        steps += 1
    lengths.append(steps)

print("last episodes took", lengths[-10:], "steps")
