"""Figures fit for a report, as PNG or SVG."""

import io
import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from mcterm.analysis.evaluation import Evaluation
from mcterm.analysis.route import greedy_route
from mcterm.formats.export import COMPARISON, RUN, stamp
from mcterm.learning.snapshot import Snapshot
from mcterm.render.board import shown_states
from mcterm.render.cell import TILE_COLOURS
from mcterm.render.chart import DEALER_LABELS, totals_of
from mcterm.render.palette import CATEGORIES, PRINTED, Scale
from mcterm.render.views import Picture, arrows
from mcterm.support.arrays import Floats
from mcterm.support.errors import missing_extra
from mcterm.support.text import fitted, number, tally
from mcterm.worlds.blackjack import SEEN, STICK
from mcterm.worlds.board import STANDING_ROLES

if TYPE_CHECKING:
    from mcterm.analysis.compare import Comparison

try:
    from matplotlib import rc_context
    from matplotlib.colors import LogNorm, Normalize, to_rgba
    from matplotlib.figure import Figure
    from matplotlib.ticker import EngFormatter, MaxNLocator
except ImportError:
    raise missing_extra("plot", "matplotlib") from None

_MOST_LABELLED_COLUMNS, _MOST_ARROWED_COLUMNS = 16, 45
_STYLE: Any = {"font.size": 9, "axes.spines.top": False, "axes.spines.right": False, "svg.fonttype": "none"}


def run_figure(evaluation: Evaluation, suffix: str) -> bytes:
    snapshot = evaluation.snapshot
    level = snapshot.level
    with rc_context(_STYLE):
        if level.kind == "blackjack":
            figure = Figure(figsize=(11, 12), layout="constrained")
            axes = figure.subplot_mosaic("ab;cd;ee", height_ratios=[3, 3, 1.6])
            for soft, (values, visits) in enumerate((("a", "c"), ("b", "d"))):
                _chart(axes[values], snapshot, "values", bool(soft))
                _chart(axes[visits], snapshot, "visits", bool(soft))
        elif level.board:
            shape = np.clip(level.board.terrain.height / level.board.terrain.width, 0.25, 1.3)
            wide = shape < 0.5
            figure = Figure(
                figsize=(9, 15 * shape + 4) if wide else (12, 4.8 * shape + 3.6), layout="constrained"
            )
            heights = [7 * shape, 7 * shape, 2.4] if wide else [4.8 * shape, 2.4]
            axes = figure.subplot_mosaic("a;b;e" if wide else "ab;ee", height_ratios=heights)
            _board(axes["a"], snapshot, "values")
            _board(axes["b"], snapshot, "visits")
        else:
            figure = Figure(figsize=(8, 4), layout="constrained")
            axes = figure.subplot_mosaic("e")
        _learning_curve(axes["e"], evaluation)
        settings = snapshot.settings
        heading = f"{level.name}\n{settings.title}, {snapshot.episodes:,} episodes ({settings.brief})"
        figure.suptitle(heading, parse_math=False)
        return _rendered(figure, suffix, stamp(RUN, level))


def comparison_figure(comparison: "Comparison", suffix: str) -> bytes:
    with rc_context(_STYLE):
        figure = Figure(figsize=(8, 4.5), layout="constrained")
        axes = figure.subplots()
        for index, group in enumerate(comparison.groups):
            band, colour = group.band(comparison.curve), CATEGORIES[index % len(CATEGORIES)]
            dashes = ("-", "--", "-.", ":")[index % 4]
            axes.plot(
                group.episodes, band.middle, dashes, color=colour, label=group.label.replace("$", r"\$")
            )
            low = np.maximum(band.low, band.middle / 10) if comparison.logarithmic else band.low
            axes.fill_between(group.episodes, low, band.high, color=colour, alpha=0.2, linewidth=0)
        if comparison.logarithmic:
            axes.set(xscale="log", yscale="log")
        else:
            _tame(axes, np.concatenate([group.band(comparison.curve).middle for group in comparison.groups]))
        axes.set_xlabel("episodes")
        axes.set_title(f"{comparison.level.name}: {comparison.caption}", parse_math=False)
        axes.legend(frameon=False)
        return _rendered(figure, suffix, stamp(COMPARISON, comparison.level))


def _rendered(figure: Figure, suffix: str, own_stamp: str) -> bytes:
    data, creator = io.BytesIO(), f"mcterm {own_stamp}"
    metadata = {"Creator": creator, "Date": None} if suffix == ".svg" else {"Software": creator}
    with warnings.catch_warnings(action="ignore"):  # a name in a script that the font lacks
        figure.savefig(data, format=suffix[1:], dpi=150, metadata=metadata)
    return data.getvalue()


def _heatmap(axes: Any, picture: Picture, rows: Any, present: Any, scale: Scale | None = None) -> None:
    """`rows` of Q fill the places where the two-dimensional `present` is true."""
    shown, counting = picture.cells(rows), picture.view == "visits"
    assert shown.visits is not None
    grid = np.full(present.shape, np.nan)
    grid[present] = np.where(shown.visits > 0, shown.visits if counting else shown.value, np.nan)
    scale = scale or shown.scale
    norm = (
        LogNorm(10**scale.low, max(10**scale.high, 10**scale.low + 1))
        if counting
        else Normalize(scale.low, scale.high)
    )
    image = axes.imshow(grid, cmap="inferno" if counting else "viridis", norm=norm, interpolation="nearest")
    ends = ("neither", "min", "max", "both")[bool(scale.clips_low) + 2 * bool(scale.clips_high)]
    axes.figure.colorbar(image, ax=axes, shrink=0.8, extend=ends, pad=0.02)
    axes.set_facecolor("#eeeeee")
    columns, actions = present.shape[1], tuple(picture.level.actions)
    labelled = columns <= _MOST_LABELLED_COLUMNS and present.shape[0] <= 20
    if max(present.shape) > _MOST_ARROWED_COLUMNS or (counting and not labelled):
        return
    for (y, x), mask, value in zip(np.argwhere(present), shown.mask.tolist(), grid[present], strict=True):
        if np.isnan(value):
            continue
        joint = " " if picture.level.kind == "blackjack" else "\n"
        text = (
            tally(int(value))
            if counting
            else arrows(actions, mask, 2) + (joint + fitted(value, 4 + (joint == "\n"))) * labelled
        )
        colour = "black" if norm(value) > 0.6 else "white"
        axes.text(
            x, y, text, ha="center", va="center", color=colour, fontsize=7 if labelled else 6, in_layout=False
        )


def _board(axes: Any, snapshot: Snapshot, view: str) -> None:
    level, picture = snapshot.level, Picture(snapshot.level, view, snapshot)
    assert level.board
    terrain = level.board.terrain
    standing = terrain.cells_with(*STANDING_ROLES)
    rows = level.model.observations[shown_states(picture, np.flatnonzero(standing), {})]
    _heatmap(axes, picture, rows, standing.reshape(terrain.tiles.shape))
    fills = [
        to_rgba(TILE_COLOURS.get(t.role, PRINTED.wall), float(t.role not in STANDING_ROLES))
        for t in terrain.legend
    ]
    axes.imshow(np.array(fills, np.float32)[terrain.tiles], interpolation="nearest")
    for role, glyph in (("goal", "★"), ("pit", "✖")):
        exits = np.flatnonzero(terrain.cells_with(role))
        for cell in exits if len(exits) < 60 else ():
            axes.text(
                cell % terrain.width, cell // terrain.width, glyph, ha="center", va="center", color="white"
            )
    if view == "values":
        route = greedy_route(level.model, snapshot.policy, limit=100_000)
        cells = level.board.cell_of[[state for state, _ in route.moves]].tolist()
        if route.ends_in is not None:
            cells.append(route.ends_in)
        ys, xs = np.divmod(cells, terrain.width)
        if level.kind == "racetrack" or terrain.width > _MOST_LABELLED_COLUMNS:
            axes.plot(xs, ys, color="#ff5c39", linewidth=1.2, alpha=0.8)
    axes.set_title("values and greedy actions" if view == "values" else "visits")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True))


def _chart(axes: Any, snapshot: Snapshot, view: str, soft: bool) -> None:
    totals = totals_of(soft)
    rows = np.array([SEEN.index((total, dealer, soft)) for total in totals for dealer in range(1, 11)])
    picture = Picture(snapshot.level, view, snapshot)
    both_charts = picture.cells(np.arange(len(SEEN))).scale
    _heatmap(axes, picture, rows, np.ones((len(totals), 10), bool), both_charts)
    sticks = snapshot.greedy(rows)[:, STICK].reshape(-1, 10)
    if view == "values" and 0 < sticks.sum() < sticks.size:
        fine = sticks.repeat(20, axis=0).repeat(20, axis=1)  # so that the border follows the cells' edges
        axes.contour(
            fine, [0.5], colors="#ff5c39", extent=(-0.5, 9.5, -0.5, len(totals) - 0.5), origin="lower"
        )
    axes.set_xticks(range(10), DEALER_LABELS)
    axes.set_yticks(range(len(totals)), list(map(str, totals)))
    title = f"{'soft' if soft else 'hard'} hands: {'Stick or hit, and value' if view == 'values' else view}"
    axes.set(aspect="auto", xlabel="dealer shows", ylabel="player's sum", title=title)


def _learning_curve(axes: Any, evaluation: Evaluation) -> None:
    history = evaluation.snapshot.history
    episodes, returns = history.curve("earned", 200)
    axes.plot(episodes, returns, color=CATEGORIES[0], linewidth=1.2, label="mean return while learning")
    seeing = " for an agent that can see" * evaluation.snapshot.level.has_fog
    references = (
        ("optimum" + seeing, evaluation.optimal, "--"),
        ("this greedy policy", evaluation.greedy, ":"),
    )
    for (label, solution, dashes), colour in zip(references, CATEGORIES[1:], strict=False):
        if solution and np.isfinite(solution.value):
            axes.axhline(
                solution.value, linestyle=dashes, color=colour, label=f"{label}: {number(solution.value)}"
            )
    for mark in history.marks[-20:]:
        axes.axvline(mark.episode, color="#999999", linewidth=0.6)
        place = {"transform": axes.get_xaxis_transform(), "rotation": 90, "fontsize": 7}
        axes.text(mark.episode, 0.03, mark.label, parse_math=False, **place)
    _tame(axes, returns)
    axes.set(xlabel="episodes", ylabel="return")
    axes.legend(frameon=False, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)


def _tame(axes: Any, values: Floats) -> None:
    """Crop the first terrible returns, which would flatten everything after them."""
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    scale, top = Scale.fit(values, ()), axes.dataLim.y1
    if scale.clips_low and top > scale.low:
        axes.set_ylim(scale.low - 0.5 * (top - scale.low), top + 0.1 * (top - scale.low))
