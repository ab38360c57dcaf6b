"""GeneratePartition and GetRegion: k-means on the state vectors that a model visits."""

from __future__ import annotations

import warnings

import numpy as np

from automata.trees.forest import Forest, Indexes
from automata.trees.symbols import EMPTY
from neural.activations import Array
from neural.network import generator

_POINTS = 3000
_LOWEST = 1000  # nodes that are always kept: small trees are few, and all others stand on them
_FEW_POINTS = 1000  # up to here, several starts of k-means cost next to nothing


class StateCloud:
    """A sample of the states on a forest. A node that many parents share weighs more."""

    def __init__(self, forest: Forest, states: Array, frontier: Array | None, seed: int) -> None:
        uses = np.bincount(np.concatenate([forest.child, forest.roots]), minlength=len(states))
        self._random = generator(seed)
        if len(states) > _POINTS:
            others = self._random.permutation(np.arange(_LOWEST, len(states)))
            chosen = np.concatenate([np.arange(_LOWEST), others[: _POINTS - _LOWEST]])
            states, uses = states[chosen], uses[chosen]
        if frontier is not None and EMPTY not in forest.symbols:
            states, uses = np.vstack([states, frontier]), np.append(uses, uses.max())
        self.points, places = np.unique(states.round(9), axis=0, return_inverse=True)
        self._weights = np.sqrt(np.bincount(places.reshape(-1), uses))

    def centroids(self, count: int) -> Array:
        """Of `count` regions, or of as many as there are distinct states."""
        from sklearn.cluster import KMeans
        from sklearn.exceptions import ConvergenceWarning

        if count >= len(self.points):
            return self.points
        starts = 4 if len(self.points) <= _FEW_POINTS else 1
        seed = int(self._random.integers(2**31))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # about points that nearly coincide
            means = KMeans(count, n_init=starts, max_iter=50, random_state=seed)
            centroids: Array = means.fit(self.points, sample_weight=self._weights).cluster_centers_
        return centroids


def nearest(states: Array, centroids: Array) -> Indexes:
    """The region of each state."""
    distances = (centroids * centroids).sum(axis=1) - 2 * states @ centroids.T
    regions: Indexes = distances.argmin(axis=1)
    return regions
