"""Table 1 of Forcada and Carrasco: as printed, recomputed, and corrected."""

from __future__ import annotations

from itertools import product
from typing import NamedTuple

from automata.machines import NFSTA
from automata.machines.naming import RuleLike
from automata.trees import Tree
from bridge.encoding.gains import gain
from bridge.encoding.weights import Encoding

PRINTED = {
    2: (7.18, 7.38, 8.47, 9.25),
    3: (8.36, 10.22, 11.93, 14.25),
    4: (9.15, 11.92, 14.52, 17.04),
    5: (9.73, 13.14, 16.36, 19.48),
}
"""For each number of states, the gains at ranks 1 to 4."""

_DEEPEST = 300


class Entry(NamedTuple):
    """`fails_at` is the least depth at which the `published` gain misclassifies `chain`, if any."""

    states: int
    rank: int
    published: float
    recomputed: float
    corrected: float
    fails_at: int | None


def table_one() -> list[Entry]:
    entries = []
    for states, row in PRINTED.items():
        for rank, printed in enumerate(row, 1):
            net = Encoding(counterexample(states, rank)).network(printed)
            answers = net.predict(chain(rank, _DEEPEST))
            depth = answers.index(True) if True in answers else None
            gains = gain(states, rank, published=True).gain, gain(states, rank).gain
            entries.append(Entry(states, rank, printed, *gains, depth))
    return entries


def counterexample(states: int, rank: int) -> NFSTA:
    """The trees without `b`. At `a`, every state is active: the case that (8) leaves out."""
    rules: list[RuleLike] = [("a", (), q) for q in range(states)]
    rules += [("f", row, q) for q, *row in product(range(states), repeat=rank + 1)]
    return NFSTA(rules, [0], alphabet=["b/0"])


def chain(rank: int, depth: int) -> list[Tree]:
    """t(0) = b and t(d + 1) = f(a, ..., a, t(d)), up to t(depth). None is in the language."""
    trees, others = [Tree("b")], [Tree("a")] * (rank - 1)
    for _ in range(depth):
        trees.append(Tree("f", [*others, trees[-1]]))
    return trees
