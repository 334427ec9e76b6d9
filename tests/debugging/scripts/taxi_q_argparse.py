"""Q-learning for Taxi with argparse, a main function and a decaying ε."""

import argparse

import gymnasium as gym
import numpy as np


def main():
    parser = argparse.ArgumentParser(description="Taxi homework")
    parser.add_argument("--episodes", type=int, default=400)
    parser.add_argument("--lr", type=float, default=0.7)
    parser.add_argument("--gamma", type=float, default=0.95)
    parser.add_argument("--seed", type=int, default=42)
    args = parser.parse_args()

    np.random.seed(args.seed)
    env = gym.make("Taxi-v4")
    env.reset(seed=args.seed)
    q_table = np.zeros([env.observation_space.n, env.action_space.n])
    scores = np.zeros(args.episodes)

    for episode in range(args.episodes):
        epsilon = 0.05 + 0.95 * np.exp(-0.03 * episode)
        state, _ = env.reset()
        done = False
        while not done:
            action = q_table[state].argmax()
            if np.random.rand() < epsilon:
                action = np.random.randint(env.action_space.n)
            next_state, reward, terminated, truncated, _ = env.step(action)
            next_max = 0.0 if terminated else max(q_table[next_state])
            q_table[state, action] += args.lr * (reward + args.gamma * next_max - q_table[state, action])
            scores[episode] += reward
            state = next_state
            done = terminated or truncated

    print(f"first 50: {scores[:50].mean():.0f}, last 50: {scores[-50:].mean():.0f}")


if __name__ == "__main__":
    main()
