"""Shows the results of compare.py as Markdown tables and as a plot."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, StrMethodFormatter
from systems import EFFORTS, TOXIC_BERT

COMMUNITIES, SURGE = "Five communities", "Surge"
_OURS, _OTHERS = "#0b62c4", "#57606a"


@dataclass(frozen=True)
class Accuracy:
    auc: float
    toxic_flagged: float
    clean_flagged: float

    def __str__(self) -> str:
        return f"{self.auc:.3f}; {self.toxic_flagged:.0%}; {self.clean_flagged:.1%}"


@dataclass(frozen=True)
class Result:
    posts_a_second: float
    # For each set of posts, and under COMMUNITIES the mean over the communities.
    accuracy: dict[str, Accuracy]


def format_tables(results: dict[str, Result]) -> str:
    baseline = results[TOXIC_BERT]
    overall = [COMMUNITIES, SURGE]
    communities = [name for name in baseline.accuracy if name not in overall]
    summary = _table(
        ["System", *overall, "Posts a second", "Times toxic-bert"],
        (
            [
                system,
                *(result.accuracy[name] for name in overall),
                _round(result.posts_a_second),
                _round(result.posts_a_second / baseline.posts_a_second),
            ]
            for system, result in results.items()
        ),
    )
    details = _table(
        ["System", *communities],
        ([system, *(r.accuracy[name] for name in communities)] for system, r in results.items()),
    )
    key = "Accuracy is given as AUC; toxic posts flagged; clean posts flagged."
    return f"{key}\n\n{summary}\n\n{details}"


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    first, *rest = ("| " + " | ".join(map(str, row)) + " |" for row in [headings, *rows])
    return "\n".join([first, "|---" * len(headings) + "|", *rest])


def _round(number: float) -> str:
    return f"{number:,.0f}" if number >= 20 else f"{number:.1f}"


def draw_plot(results: dict[str, Result], cores: int, path: Path) -> None:
    # The salt and the missing date make equal results give equal files.
    with mpl.rc_context({"svg.hashsalt": "comparison", "font.size": 10}):
        # A background of its own keeps it readable on a dark page.
        figure = Figure(figsize=(9, 3.8), layout="constrained", facecolor="white")
        left, right = figure.subplots(1, 2, sharey=True)
        _draw_panel(left, results, COMMUNITIES)
        _draw_panel(right, results, SURGE)
        left.set_ylabel("AUC")
        figure.legend(*left.get_legend_handles_labels(), loc="outside upper right", frameon=False)
        figure.supxlabel(f"Posts a second on {cores} cores (log scale)", fontsize="medium")
        figure.savefig(path, dpi=150, metadata={"Date": None})


def _draw_panel(axes: Axes, results: dict[str, Result], posts: str) -> None:
    points = {system: (r.posts_a_second, r.accuracy[posts].auc) for system, r in results.items()}
    speeds, areas = zip(*(points[system] for system in EFFORTS), strict=True)
    axes.plot(speeds, areas, "o-", color=_OURS, linewidth=1, label="detox-spans, by effort")
    for system, point in points.items():
        colour = _OURS if system in EFFORTS else _OTHERS
        if system not in EFFORTS:
            axes.plot(*point, "s", color=colour)
        # `balanced` lies close to `full`, so its name goes on the other side of the line.
        name = EFFORTS.get(system, system.split("/")[-1])
        offset = (0, 8) if name == "balanced" else (0, -15)
        axes.annotate(name, point, offset, textcoords="offset points", ha="center", color=colour)
    axes.set_title(posts, loc="left", fontweight="bold")
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.margins(x=0.25, y=0.15)
    axes.grid(color="#e4e7eb")
    axes.spines[["top", "right"]].set_visible(False)
