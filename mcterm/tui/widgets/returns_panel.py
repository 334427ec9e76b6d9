"""The method in one picture: an action's returns pile up, and their average settles on the exact value."""

import time

import numpy as np

from mcterm.analysis.evaluation import Evaluation
from mcterm.live.return_sampler import ReturnSampler
from mcterm.render.curve import Reference, Series, draw_curve
from mcterm.render.histogram import Marker, draw_histogram
from mcterm.render.palette import Line, width_of
from mcterm.support.arrays import Floats
from mcterm.support.text import fitted, round_count
from mcterm.tui.stage import Room
from mcterm.tui.widgets.panel import Panel

_PILING_SECONDS = 2.5
_LINES_FOR_THE_AVERAGE = 11


class ReturnsPanel(Panel):
    ABOUT = (
        "This action is tried many times over, on the side, and each try's return is piled up here. Their "
        "average is what Monte Carlo estimates. ▲ is the agent's own Q, from the returns of its real "
        "episodes, and ◆ is the exact value that Q is heading for."
    )
    ROOM = Room(26, 6)

    def __init__(self) -> None:
        super().__init__(id="returns", classes="framed")
        self._sampler = ReturnSampler()
        self._subject: tuple[int, int] | None = None
        self._piling_since = 0.0
        self._is_piling = False

    @property
    def has_news(self) -> bool:
        return bool(self.room) and (self._is_piling or self._sampler.has_news)

    def show(self, evaluation: Evaluation, state: int, action: int, latest_return: float | None) -> None:
        """`latest_return` is the one that the backward pass has just brought to this action, if any."""
        snapshot, level = evaluation.snapshot, evaluation.snapshot.level
        observation = int(level.model.observations[state])
        self._is_piling = False
        title = f"returns of {level.short_action_label(action)}"
        whole_title = f"{title} from {level.state_name(observation)}"
        title = whole_title if len(whole_title) <= self.room.width - 2 else title
        sample = self._sampler.sample(snapshot, state, action)
        if sample is None:
            self.entitle(title)
            self.put([[self.palette("trying it…", "faint")]])
            return

        markers = [Marker(snapshot.estimates["q"][observation, action], "▲", "Q", "text")]
        if evaluation.target:
            markers.insert(0, Marker(evaluation.target.state_q[state, action], "◆", "exact", "exact"))
        if latest_return is not None:
            markers.append(Marker(latest_return, "●", "G", "reward"))
        seen = self._seen(state, action, len(sample.returns))
        average = float(sample.returns[:seen].mean())
        tries = "1 try" if seen == 1 else f"{round_count(seen)} tries"
        self.entitle(title, f"{tries}: mean {fitted(average, 5)}")

        width, height = self.room
        plot_height = height // 2 - 1 if height >= _LINES_FOR_THE_AVERAGE else 0
        lines = draw_histogram(sample.returns, seen, markers, width, height - 1 - plot_height, self.palette)
        lines.append(self._key(markers))
        self.put(lines + self._running_average(sample.returns[:seen], evaluation, state, action, plot_height))

    def _seen(self, state: int, action: int, count: int) -> int:
        """How many of the returns to show by now. They come faster and faster."""
        if self._subject != (state, action):
            self._subject, self._piling_since = (state, action), time.monotonic()
        progress = (time.monotonic() - self._piling_since) / _PILING_SECONDS
        self._is_piling = progress < 1
        return max(int(count**progress), 1) if self._is_piling else count

    def _key(self, markers: list[Marker]) -> Line:
        line: Line = []
        for marker in sorted(markers, key=lambda marker: marker.glyph != "▲"):
            gap = "  " if self.room.width >= 30 else " "
            text = f"{marker.glyph}{gap[1:]}{marker.name} {fitted(marker.value, 5)}"
            more = self.palette(gap + text if line else text, marker.colour)
            if width_of([*line, more]) <= self.room.width:
                line.append(more)
        return line

    def _running_average(
        self, returns: Floats, evaluation: Evaluation, state: int, action: int, height: int
    ) -> list[Line]:
        tries = np.arange(1, len(returns) + 1)
        series = Series(tries, returns.cumsum() / tries, self.palette.reward)
        target = evaluation.target
        references = [Reference(target.state_q[state, action], ("exact",))] if target else []
        plot = draw_curve(
            [series], self.room.width, height - 1, self.palette, references, log_episodes=True, unit="tries"
        )
        return [[self.palette("their average so far:", "faint")], *plot]
