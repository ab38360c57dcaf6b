"""Plots of nets, extractions and gains. Each takes matplotlib axes as `ax`, and returns them."""

from bridge.plots.axes import STYLE
from bridge.plots.curves import cluster_errors, training_curves
from bridge.plots.gains import gain_region
from bridge.plots.states import state_space

__all__ = ["STYLE", "cluster_errors", "gain_region", "state_space", "training_curves"]
