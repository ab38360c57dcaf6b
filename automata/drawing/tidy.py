"""Trees with each parent centred above its children, which Graphviz does not promise."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import zip_longest

_GAP, _TREE_GAP = 10, 28

Outline = list[tuple[float, float]]
"""A subtree's left and right ends at each depth, measured from its root."""


def _side_by_side(outlines: Sequence[Outline], gap: float) -> tuple[list[float], Outline]:
    """Each outline as far left as it fits (Reingold and Tilford), and all centred on 0."""
    places: list[float] = []
    whole: Outline = []
    for outline in outlines:
        at = max((right + gap - left for (_, right), (left, _) in zip(whole, outline)), default=0)
        moved = [(left + at, right + at) for left, right in outline]
        whole = [((old or new)[0], (new or old)[1]) for old, new in zip_longest(whole, moved)]
        places.append(at)
    middle = places[-1] / 2 if places else 0
    return [at - middle for at in places], [(a - middle, b - middle) for a, b in whole]


def tidy(
    sizes: Mapping[str, tuple[float, float]], children: Mapping[str, Sequence[str]]
) -> dict[str, tuple[float, float]]:
    """The centre of each node of a forest. `sizes` has widths and heights, parents first."""
    outlines: dict[str, Outline] = {}
    offsets: dict[str, float] = {}
    for node, (width, _) in reversed(list(sizes.items())):
        places, below = _side_by_side([outlines.pop(child) for child in children[node]], _GAP)
        offsets.update(zip(children[node], places))
        outlines[node] = [(-width / 2, width / 2), *below]
    level = list(outlines)[::-1]
    bounds = [[(min(outlines[r])[0], max(b for _, b in outlines[r]))] for r in level]
    across = dict(zip(level, _side_by_side(bounds, _TREE_GAP)[0]))
    centres, top = {}, 0.0
    while level:
        height = max(sizes[node][1] for node in level)
        centres.update({node: (across[node], top - height / 2) for node in level})
        across = {c: across[node] + offsets[c] for node in level for c in children[node]}
        level = list(across)
        # Wide fans get more room, or their lines would run together.
        top -= height + min(60, 12 + max((abs(offsets[c]) for c in level), default=0) / 7)
    return centres
