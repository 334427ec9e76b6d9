"""Figures fit for a report, as PNG or SVG."""

import io
import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from mcterm.analysis.evaluation import Evaluation
from mcterm.formats.export import COMPARISON, RUN, stamp
from mcterm.render.colours import CATEGORIES, hex_of
from mcterm.render.drawings import drawing_of
from mcterm.render.heatmap import EngFormatter, new_figure, rc_context
from mcterm.render.scale import Scale
from mcterm.support.arrays import Floats
from mcterm.support.text import number

if TYPE_CHECKING:
    from mcterm.analysis.compare import Comparison

_COLOURS = [hex_of(colour) for colour in CATEGORIES]
_STYLE: Any = {"font.size": 9, "axes.spines.top": False, "axes.spines.right": False, "svg.fonttype": "none"}


def run_figure(evaluation: Evaluation, suffix: str) -> bytes:
    snapshot = evaluation.snapshot
    level = snapshot.level
    with rc_context(_STYLE):
        figure, curve_axes = drawing_of(level).figure(snapshot)
        _learning_curve(curve_axes, evaluation)
        settings = snapshot.settings
        heading = f"{level.name}\n{settings.title}, {snapshot.episodes:,} episodes ({settings.brief})"
        figure.suptitle(heading, parse_math=False)
        return _rendered(figure, suffix, stamp(RUN, level))


def comparison_figure(comparison: "Comparison", suffix: str) -> bytes:
    with rc_context(_STYLE):
        figure = new_figure(8, 4.5)
        axes = figure.subplots()
        for index, group in enumerate(comparison.groups):
            band, colour = group.band(comparison.curve), _COLOURS[index % len(_COLOURS)]
            dashes = ("-", "--", "-.", ":")[index % 4]
            axes.plot(
                group.episodes, band.middle, dashes, color=colour, label=group.label.replace("$", r"\$")
            )
            low = np.maximum(band.low, band.middle / 10) if comparison.logarithmic else band.low
            axes.fill_between(group.episodes, low, band.high, color=colour, alpha=0.2, linewidth=0)
        if comparison.logarithmic:
            axes.set(xscale="log", yscale="log")
        else:
            _crop_early_returns(
                axes, np.concatenate([group.band(comparison.curve).middle for group in comparison.groups])
            )
        axes.set_xlabel("episodes")
        axes.set_title(f"{comparison.level.name}: {comparison.caption}", parse_math=False)
        axes.legend(frameon=False)
        return _rendered(figure, suffix, stamp(COMPARISON, comparison.level))


def _rendered(figure: Any, suffix: str, own_stamp: str) -> bytes:
    data, creator = io.BytesIO(), f"mcterm {own_stamp}"
    metadata = {"Creator": creator, "Date": None} if suffix == ".svg" else {"Software": creator}
    with warnings.catch_warnings(action="ignore"):  # a name in a script that the font lacks
        figure.savefig(data, format=suffix[1:], dpi=150, metadata=metadata)
    return data.getvalue()


def _learning_curve(axes: Any, evaluation: Evaluation) -> None:
    history = evaluation.snapshot.history
    episodes, returns = history.curve("episode_return", 200)
    axes.plot(episodes, returns, color=_COLOURS[0], linewidth=1.2, label="mean return while learning")
    seeing = " for an agent that can see" if evaluation.snapshot.level.has_fog else ""
    references = (
        ("optimum" + seeing, evaluation.optimal, "--"),
        ("this greedy policy", evaluation.greedy, ":"),
    )
    for (label, solution, dashes), colour in zip(references, _COLOURS[1:], strict=False):
        if solution and np.isfinite(solution.value):
            axes.axhline(
                solution.value, linestyle=dashes, color=colour, label=f"{label}: {number(solution.value)}"
            )
    for mark in history.marks[-20:]:
        axes.axvline(mark.episode, color="#999999", linewidth=0.6)
        place = {"transform": axes.get_xaxis_transform(), "rotation": 90, "fontsize": 7}
        axes.text(mark.episode, 0.03, mark.label, parse_math=False, **place)
    _crop_early_returns(axes, returns)
    axes.set(xlabel="episodes", ylabel="return")
    axes.legend(frameon=False, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)


def _crop_early_returns(axes: Any, values: Floats) -> None:
    """Crop the first terrible returns, which would flatten everything after them."""
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    scale, top = Scale.fit(values), axes.dataLim.y1
    if scale.clips_low and top > scale.low:
        axes.set_ylim(scale.low - 0.5 * (top - scale.low), top + 0.1 * (top - scale.low))
