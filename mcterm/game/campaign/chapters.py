"""The campaign: the challenges that come with mcterm, in order."""

CHAPTERS: dict[str, tuple[str, ...]] = {
    "Returns and averaging": ("first-steps",),
    "Exploring": ("in-the-dark",),
    "Step size": (),
    "Discount and reward": (),
    "Monte Carlo against bootstrapping": (),
}
