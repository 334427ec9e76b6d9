"""Every term on the screen, in plain words. Hovering over one shows this, and so does the help."""

import re

TERMS = {
    "episode": "One go, from a start to an end. The agent learns from many of them.",
    "reward": "What one step pays or costs. The agent wants as much as it can get.",
    "return": "All the reward from some step to the end of the episode, written G. Later rewards are "
    "shrunk by γ for each step that they are away.",
    "Q": "The agent's estimate of the return that an action gets from a cell. It is learned by moving "
    "towards the returns that really came.",
    "value": "The Q of a cell's best action: the return that the agent expects from there.",
    "seen": "How many returns an estimate has learned from. With fewer than five, it is drawn faint.",
    "exact": "The true value that the estimate is heading for, worked out from the rules. The agent never "
    "sees it.",
    "chance": "How likely the agent is to take this action now, written π.",
    "policy": "What the agent does in every cell.",
    "greedy": "Taking the action with the highest Q, and never a random one.",
    "ε explore": "Epsilon: the chance that a move is random and not the best known. Without it the agent "
    "never finds a better way; with too much, it keeps blundering.",
    "γ foresight": "Gamma, the discount: how much a reward counts if it comes one step later. At 1 the far "
    "future counts in full; lower, the agent prefers whatever is near.",
    "α learning": "Alpha, the step size: how far one return moves Q. Large forgets quickly and is noisy. 1/n "
    "is the plain average of all n returns, and 20/n forgets the early ones and still settles.",
    "speed": "How fast episodes are shown. Auto shows a few in full, with a time-lapse between them.",
    "turbo": "Learning at full speed, millions of steps a second, with no episodes shown.",
    "time-lapse": "The agent is learning from episodes that are not shown one by one.",
    "backward pass": "When an episode ends, Monte Carlo walks it back from the last step to the first, "
    "adding up the return and moving each Q towards it.",
    "first-visit": "If an episode repeats an action in a cell, only the first time is learned from.",
    "every-visit": "If an episode repeats an action in a cell, each time is learned from.",
    "MC": "Monte Carlo: learning by playing whole episodes and averaging their returns.",
    "exploring starts": "Each episode begins in a random cell with a random action, so all get tried.",
    "off-policy": "It explores, but learns the values of greedy play, by giving each return a weight.",
    "Sarsa": "Not Monte Carlo: it learns after each step, from the Q of the action that it takes next.",
    "Q-learning": "Not Monte Carlo: it learns after each step, from the best Q of the next cell.",
    "target": "What a Q is moved towards. For Sarsa and Q-learning it is T: one reward, plus the next Q.",
    "budget": "The episodes that the level usually needs. The automatic pace hurries through them.",
    "Example": "A numbered example in Sutton and Barto's book, Reinforcement Learning: An Introduction.",
    "toss-up": "Several actions have the same Q, so it picks one of them at random.",
    "best possible": "The exact return of the best policy, for an agent that never explores.",
    "best while exploring": "The most that an agent can earn if it makes random moves at this ε.",
    "hard": "A Blackjack total with no ace counted as 11. One more card may bust it.",
    "soft": "A Blackjack total with an ace counted as 11. One more card cannot bust it.",
    "accuracy": "The share of moves that were as good as the best move, whatever luck did next.",
}
# Other words for the same things.
_ALIASES = {
    "G": "return",
    "R": "reward",
    "N": "seen",
    "visit": "seen",
    "π": "policy",
    "ε": "ε explore",
    "exploring": "ε explore",
    "γ": "γ foresight",
    "α": "α learning",
    "best exploring": "best while exploring",
    "ideal": "best possible",
    "T": "target",
    "auto": "speed",
    "estimate": "Q",
    "argmax": "greedy",
    "Monte Carlo": "MC",
}
_PATTERN = re.compile(
    r"(?<!\w)({})s?(?!\w)".format(
        "|".join(map(re.escape, sorted([*TERMS, *_ALIASES], key=len, reverse=True)))
    )
)


def explanation_at(text: str, index: int) -> str:
    """Of the term that covers this character of a line, if one does."""
    for found in _PATTERN.finditer(text):
        if found.start() <= index < found.end():
            term = _ALIASES.get(found[1], found[1])
            return f"{term}: {TERMS[term]}"
    return ""
