"""The net against state merging as labels are flipped: Frasconi et al.'s closing claim."""

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from recovery import by_merging, by_net, measured
from tasks import NOISY

from bridge.plots import STYLE

RATES = [0.0, 0.01, 0.1, 0.2, 0.3]
_LINES = {by_net: ("net (learn)", "ko-"), by_merging: ("state merging (infer)", "ks--")}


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
            for learner, (label, style) in _LINES.items():
                face, size = ("black", 3) if learner is by_net else ("none", 6)
                counts = exact[name, learner]
                ax.plot(RATES, counts, style, label=label, lw=0.8, markersize=size, mfc=face)
            ax.set(title=name, xlabel="labels flipped", ylim=(-0.08 * runs, 1.08 * runs))
            ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        panels[0].set_ylabel(f"exact runs, of {runs}")
        handles = panels[0].get_legend_handles_labels()
        figure.legend(*handles, loc="outside upper center", ncols=2, frameon=False)
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)
