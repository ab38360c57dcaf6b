"""The net against state merging as labels are flipped: Frasconi et al.'s closing claim."""

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from recovery import by_merging, by_net, by_tolerant_merging, measured
from tasks import NOISY

from bridge.plots import STYLE

RATES = [0.0, 0.05, 0.1, 0.2, 0.3]
_LINES = {
    by_net: {"label": "net", "marker": "o", "markersize": 3},
    by_tolerant_merging: {"label": "tolerant merging", "ls": "--", "marker": "s", "mfc": "none"},
    by_merging: {"label": "plain merging", "ls": ":", "marker": "x"},
}


def report(options):
    exact = {
        (name, learner): [
            sum(run.exact for run in measured(learner, name, options, rate)) for rate in RATES
        ]
        for name in NOISY
        for learner in _LINES
    }
    if options.plot:
        plot(exact, len(options.seeds), options.plot)


def plot(exact, runs, path):
    with matplotlib.rc_context(STYLE | {"svg.hashsalt": "noise"}):
        figure = Figure(figsize=(6.8, 2.1), layout="constrained")
        panels = figure.subplots(1, len(NOISY), sharey=True)
        for name, ax in zip(NOISY, panels):
            for learner, style in _LINES.items():
                ax.plot(RATES, exact[name, learner], color="black", lw=0.8, mew=0.7, **style)
            ax.set(title=name, xlabel="labels flipped", ylim=(-0.08 * runs, 1.08 * runs))
            ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        panels[0].set_ylabel(f"exact runs, of {runs}")
        handles = panels[0].get_legend_handles_labels()
        figure.legend(*handles, loc="outside upper center", ncols=3, frameon=False)
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)
