"""Random samples as in Table 1 of Frasconi et al. A lone leaf has depth 1 there."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from automata import catalog
from automata.trees.samples import Samples
from automata.trees.symbols import EMPTY
from automata.trees.tree import Tree

_NIL = Tree(EMPTY.name)
_COLOURS = "bgrw"
_POSITIONS = "N", "NW", "NE", "SW", "SE", "S"


def _node(label: str, *children: Tree) -> Tree:
    """Empty positions after the last child are left out."""
    row = list(children)
    while row and row[-1] == _NIL:
        row.pop()
    return Tree(label, row)


def _no_b(random: Random, accepted: bool) -> Tree:
    """The paper leaves the share of b open. A rejected tree has a few, which is the hard case."""
    share = 0.0 if accepted else random.uniform(0.02, 0.3)

    def grow(depth: int) -> Tree:
        below = [grow(depth - 1) if depth > 1 and random.random() < 0.7 else _NIL for _ in "lr"]
        return _node("b" if random.random() < share else "a", *below)

    return grow(random.randint(4, 6))


def _term(random: Random, _: bool) -> Tree:
    def grow(inner: int) -> Tree:
        if not inner:
            return Tree(random.choice("ab"))
        left = random.randrange(inner)
        return Tree("f", [grow(left), grow(inner - 1 - left)])

    return grow(random.randint(1, 7))


def _policeman(random: Random, _: bool) -> Tree:
    """An arm is raised one time in four, and colours are uniform."""

    def part(**links: Tree) -> Tree:
        return _node(random.choice(_COLOURS), *(links.get(place, _NIL) for place in _POSITIONS))

    arms = {}
    for side in "WE":
        raised = random.random() < 0.25
        arms[("N" if raised else "S") + side] = part(N=part()) if raised else part(S=part())
    return part(N=part(), S=part(SW=part(S=part()), SE=part(S=part())), **arms)


@dataclass(frozen=True)
class Dataset:
    """A row of Table 1. Pairs of counts are (accepted, rejected); ranges include both ends."""

    name: str
    draw: Callable[[Random, bool], Tree]
    learning: tuple[int, int]
    test: tuple[int, int]
    depths: tuple[int, int]
    nodes: tuple[int, int]

    def samples(self, seed: int) -> tuple[Samples, Samples]:
        """The learning set and the test set."""
        random = Random(int(seed))
        return self._drawn(self.learning, random), self._drawn(self.test, random)

    def _drawn(self, counts: tuple[int, int], random: Random) -> Samples:
        truth = catalog.get(self.name)
        labels = [True] * counts[0] + [False] * counts[1]
        random.shuffle(labels)
        trees: list[Tree] = []
        while len(trees) < len(labels):
            label = labels[len(trees)]
            tree = self.draw(random, label)
            depth, nodes = depth_and_nodes(tree)
            fits = self.depths[0] <= depth <= self.depths[1]
            if fits and self.nodes[0] <= nodes <= self.nodes[1] and truth.accepts(tree) == label:
                trees.append(tree)
        return Samples(trees, labels)


def depth_and_nodes(tree: Tree) -> tuple[int, int]:
    """As the paper counts them, without the empty positions."""
    nodes: int = tree.fold(lambda label, below: sum(below) + (label != EMPTY.name))
    return tree.height + 1, nodes


DATASETS = {
    dataset.name: dataset
    for dataset in (
        Dataset("no-b", _no_b, (13, 27), (32, 68), (4, 6), (10, 33)),
        Dataset("contains-fab", _term, (18, 32), (75, 125), (2, 5), (3, 15)),
        Dataset("policeman", _policeman, (193, 207), (243, 257), (4, 4), (11, 11)),
    )
}
