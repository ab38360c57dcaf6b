"""Polygons in the plane of a state-space plot, and room for labels among them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.spatial import ConvexHull

from neural.activations import Array

_DISTANCES = 3, 7, 12, 18, 26, 36  # in points, from a mark to its label
_DIRECTIONS = 16


def voronoi_cell(centroids: Array, which: int, frame: Array) -> Array:
    """The part of the convex polygon `frame` that is nearest to one centroid."""
    own, polygon = centroids[which], frame
    for other in np.delete(centroids, which, axis=0):
        beyond = (polygon - (own + other) / 2) @ (other - own)
        kept = []
        for start, end, a, b in zip(polygon, np.roll(polygon, -1, 0), beyond, np.roll(beyond, -1)):
            if a <= 0:
                kept.append(start)
            if a * b < 0:
                kept.append(start + (end - start) * a / (a - b))
        polygon = np.reshape(kept, (-1, 2))
    return polygon


def rounded_hull(points: Array, margin: float) -> Array:
    """The convex hull with a margin, so that even one point has an outline."""
    angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    ring = margin * np.column_stack([np.cos(angles), np.sin(angles)])
    widened = (points[:, None] + ring).reshape(-1, 2)
    hull: Array = widened[ConvexHull(widened).vertices]
    return hull


def shadow(corner: Array, sides: Array) -> Array:
    """The outline of a projected box, from one corner and the sides that leave it (a zonogon)."""
    angles = np.arctan2(sides[:, 1], sides[:, 0])
    flipped = (angles < 0) | (angles >= np.pi)
    upward = np.where(flipped[:, None], -sides, sides)[np.argsort(angles % np.pi)]
    outline: Array = corner + sides[flipped].sum(axis=0) + np.vstack([upward, -upward]).cumsum(0)
    return outline


def along(polygon: Array, step: float) -> Array:
    """Points on a polygon's border, at most `step` apart."""
    ends = np.roll(polygon, -1, axis=0)
    counts = np.linalg.norm(ends - polygon, axis=1) // step + 2
    return np.vstack([polygon, *map(np.linspace, polygon, ends, counts.astype(int))])


def label_places(
    marks: Array, halves: Sequence[Array], lines: Array, dots: Array, frame: Array
) -> Array:
    """For each mark, the centre of a label with these half sizes. All lengths are in points.

    A label stays in the `frame` (two corners), off other labels and marks, then off `lines`, then
    off `dots`, and then near its own mark and nearer to it than to any other.
    """
    angles = np.pi / 4 + np.linspace(0, 2 * np.pi, _DIRECTIONS, endpoint=False)
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    taken = np.hstack([marks, np.full_like(marks, 3.5)])
    for own, (mark, half) in enumerate(zip(marks, halves)):
        reach = np.abs(rays) @ half
        places = np.vstack([mark + rays * (reach + far)[:, None] for far in _DISTANCES])
        to_marks = np.linalg.norm(places[:, None] - marks, axis=2)
        cost = (
            1000 * ((places - half < frame[0]) | (places + half > frame[1])).any(axis=1)
            + 500 * _covered(places, half + taken[:, 2:], taken[:, :2])
            + 100 * np.minimum(_covered(places, half + 0.5, lines), 2)
            + 25 * np.log1p(_covered(places, half + 1.5, dots))
            + 20 * (to_marks.argmin(axis=1) != own)
            + to_marks[:, own]
        )
        taken = np.vstack([taken, [*places[cost.round(3).argmin()], *half]])
    return taken[len(marks) :, :2]


def _covered(places: Array, half: Array, points: Array) -> Array:
    count: Array = (np.abs(places[:, None] - points) < half).all(axis=2).sum(axis=1)
    return count
