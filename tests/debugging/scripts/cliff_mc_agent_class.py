"""A first-visit Monte Carlo agent as a class, which remembers steps and learns when the episode ends."""

import random
from collections import defaultdict

import gymnasium as gym


class MonteCarloAgent:
    def __init__(self, n_actions, gamma=0.99, epsilon=0.2):
        self.n_actions = n_actions
        self.gamma = gamma
        self.epsilon = epsilon
        self.q_values = defaultdict(lambda: [0.0] * n_actions)
        self.counts = defaultdict(int)
        self.memory = []

    def act(self, state):
        if random.random() < self.epsilon:
            return random.randrange(self.n_actions)
        values = self.q_values[state]
        return values.index(max(values))

    def remember(self, state, action, reward):
        self.memory.append((state, action, reward))

    def learn(self):
        first = {}
        for t, (state, action, _) in enumerate(self.memory):
            first.setdefault((state, action), t)
        ret = 0.0
        for t in reversed(range(len(self.memory))):
            state, action, reward = self.memory[t]
            ret = reward + self.gamma * ret
            if first[state, action] == t:
                self.counts[state, action] += 1
                error = ret - self.q_values[state][action]
                self.q_values[state][action] += error / self.counts[state, action]
        self.memory.clear()


def main():
    random.seed(0)
    env = gym.make("CliffWalking-v1", max_episode_steps=1000)
    env.reset(seed=0)
    agent = MonteCarloAgent(env.action_space.n)
    scores = []
    for _ in range(150):
        state, _ = env.reset()
        done, score = False, 0
        while not done:
            action = agent.act(state)
            next_state, reward, terminated, truncated, _ = env.step(action)
            agent.remember(state, action, reward)
            state, done = next_state, terminated or truncated
            score += reward
        agent.learn()
        scores.append(score)
    print("first 30:", sum(scores[:30]) / 30, "last 30:", sum(scores[-30:]) / 30)


if __name__ == "__main__":
    main()
