"""What the plots share."""

from __future__ import annotations

from typing import Any

from matplotlib.axes import Axes

COLUMN_WIDTH = 3.4  # inches

STYLE: dict[Any, Any] = {
    "font.family": "STIXGeneral",
    "mathtext.fontset": "stix",
    "font.size": 9,
    "axes.linewidth": 0.6,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "pdf.fonttype": 42,
    "savefig.dpi": 300,
    "savefig.bbox": "tight",
    "savefig.pad_inches": 0.02,
}
"""Settings for `matplotlib.rc_context` that suit a journal's column and the other drawings."""


def given_or_new(ax: Axes | None, height: float = 2.4) -> Axes:
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.figure(figsize=(COLUMN_WIDTH, height), layout="constrained").add_subplot()


def legend_above(ax: Axes, columns: int) -> None:
    """Outside the axes, a legend hides no data."""
    ax.legend(
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=columns,
        frameon=False,
        fontsize="small",
        handlelength=1.6,
        handletextpad=0.4,
        columnspacing=1,
        borderaxespad=0.2,
    )
