"""The campaign: the challenges that come with mcterm, in order."""

CHAPTERS: dict[str, tuple[str, ...]] = {
    "Returns and averaging": ("first-steps", "heads-or-tails", "the-far-end"),
    "Exploring": ("in-the-dark", "out-of-sight", "creature-of-habit", "mind-the-gap", "house-money"),
    "Step size": ("first-impressions", "high-hopes"),
    "Discount and reward": ("worth-the-wait", "second-best", "out-of-the-way", "thin-ice", "the-coin-farm"),
    "Monte Carlo or bootstrapping": ("seeing-double", "the-long-way-home", "on-the-edge", "lost-again"),
}
