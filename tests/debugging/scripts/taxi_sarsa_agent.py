"""A Sarsa agent for Taxi as a class, with values in a dictionary by state and action."""

import random

import gymnasium as gym


class SarsaAgent:
    def __init__(self, actions, alpha, gamma, epsilon):
        self.actions = actions
        self.alpha = alpha
        self.gamma = gamma
        self.epsilon = epsilon
        self.q = {}

    def value(self, state, action):
        return self.q.get((state, action), 0.0)

    def choose(self, state):
        if random.random() < self.epsilon:
            return random.choice(self.actions)
        values = [self.value(state, a) for a in self.actions]
        return values.index(max(values))

    def learn(self, state, action, reward, next_state, next_action, terminal):
        target = reward
        if not terminal:
            target += self.gamma * self.value(next_state, next_action)
        old = self.value(state, action)
        self.q[(state, action)] = old + self.alpha * (target - old)


random.seed(15)
env = gym.make("Taxi-v4")
env.reset(seed=15)
agent = SarsaAgent(list(range(6)), alpha=0.5, gamma=0.99, epsilon=0.1)
scores = []

for _ in range(400):
    state, _ = env.reset()
    action = agent.choose(state)
    scores.append(0)
    done = False
    while not done:
        next_state, reward, terminated, truncated, _ = env.step(action)
        next_action = agent.choose(next_state)
        agent.learn(state, action, reward, next_state, next_action, terminated)
        state, action = next_state, next_action
        scores[-1] += reward
        done = terminated or truncated

print("first 50:", sum(scores[:50]) / 50, "last 50:", sum(scores[-50:]) / 50)
