"""Playing replays at a pace."""

from collections.abc import Sequence

from mcterm.live.pace import Pace
from mcterm.live.replay import Replay

_HAND_STEP_SECONDS, _HAND_FALL_SECONDS = 0.18, 0.6


class Playback:
    def __init__(self, pace: Pace) -> None:
        self._pace = pace
        self.beats_due = 0.0  # at a speed too high to show updates, a beat is a step
        self.rest_seconds = 0.0  # left of a pause on an outcome

    def play(self, playing: Sequence[Replay], seconds: float) -> bool:
        """Returns whether any moved on. Side by side, both reach their outcome before either goes further."""
        pace = self._pace
        moving = [replay for replay in playing if replay.beat < replay.outcome_beat]
        self.beats_due += seconds * max(map(pace.rate, moving or playing))
        beats, played = int(self.beats_due), 0
        for replay in moving or playing:
            was = replay.beat
            if replay.play_to(min(was + beats, pace.furthest(replay))):
                self._show_movement(replay, replay.beat - was, seconds)
            played = max(played, replay.beat - was)
            if replay.beat == replay.outcome_beat and not pace.shows_updates:
                replay.seek(replay.beats)
        self.beats_due -= played if pace.speed else beats  # only a fixed speed makes up for what it missed
        if played and all(replay.beat in (replay.outcome_beat, replay.beats) for replay in playing):
            self.rest_seconds = pace.rest
            if pace.shows_updates:
                self.beats_due = 0.0
        return played > 0

    def _show_movement(self, replay: Replay, beats: int, seconds: float) -> None:
        """A move takes all the time until the next, so that a walk is one smooth motion."""
        pace = self._pace
        if beats > 1:
            replay.tween.finish()
            return
        is_last = replay.beat == replay.outcome_beat and pace.shows_updates
        replay.tween.start(
            min(0.8 * pace.rest, _HAND_FALL_SECONDS) if is_last else replay.beats_per_move / pace.rate(replay)
        )
        replay.tween.elapse(seconds / 2)


def step_by_hand(replay: Replay, beats: int) -> None:
    """One beat forwards is seen to move. Any other jump is made at once."""
    if beats != 1:
        replay.seek(replay.beat + beats)
    elif replay.play_to(replay.beat + 1):
        replay.tween.start(_HAND_FALL_SECONDS if replay.shows_a_mishap else _HAND_STEP_SECONDS)
