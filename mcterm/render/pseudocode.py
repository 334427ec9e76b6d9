"""The method in a few lines, and the line that a replay has reached."""

from mcterm.learning.kernel_data import ORDINARY, WEIGHTED
from mcterm.learning.settings import SAMPLE_AVERAGE, Settings
from mcterm.live.replay import Replay

PLAY, RETURN, VISIT, UPDATE, IMPROVE, OTHER = range(6)


def listing(settings: Settings) -> list[tuple[int, str]]:
    """Each line, with the job that it does."""
    target = "T" if settings.bootstraps else "WG" if settings.update == ORDINARY else "G"
    averages = settings.alpha == SAMPLE_AVERAGE
    update = f"Q ← Q + ({target} − Q)/N" if averages else f"Q ← Q + α({target} − Q)"
    if settings.update == WEIGHTED:
        update = "Q ← Q + (W/C)(G − Q)"
    improve = [] if settings.policy else [(IMPROVE, "π(S) ← argmax Q(S,·)")]
    if settings.bootstraps:
        ahead = "Q(S′,A′)" if settings.method == "sarsa" else "max Q(S′,·)"
        body = [(PLAY, "take A, ε-greedy; see R, S′"), (RETURN, f"T ← R + γ {ahead}"), (UPDATE, update)]
        return [(OTHER, "for each step:"), *_indented(body + improve)]
    count = "N ← N + 1"
    if settings.update == WEIGHTED:
        count = "C ← C + W" if averages else "C ← C faded + W"
    elif scale := settings.alpha_scale:
        count = count if averages else f"N ← N+1; α ← {scale:g}/({scale - 1:g}+N)"
    counted = [(OTHER, count), (UPDATE, update), *improve]
    if settings.visits == "first":
        counted = [(VISIT, "if first visit to S, A:"), *_indented(counted)]
    reweight = [(OTHER, "W ← W π(A|S)/b(A|S)")] * settings.off_policy
    reweight += [(OTHER, "if W = 0: stop")] * (settings.update == WEIGHTED)
    how = (
        "from any S, A"
        if settings.method == "exploring-starts"
        else "by π"
        if settings.policy
        else "ε-greedily"
    )
    return [
        (PLAY, f"play an episode {'by b' if settings.off_policy else how}"),
        (OTHER, f"G ← 0{', W ← 1' * settings.off_policy}; walk it back:"),
        *_indented([(RETURN, "G ← γG + R"), *counted, *reweight]),
    ]


def _indented(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    return [(job, "  " + text) for job, text in lines]


def current_job(replay: Replay) -> int:
    """The furthest line that this beat's step got to."""
    if replay.updating is None:
        return PLAY
    update = replay.episode.updates[replay.updating]
    if not update["applied"]:
        return VISIT
    flipped = update["best_before"] != update["best_after"] and not replay.episode.settings.policy
    return IMPROVE if flipped else UPDATE
