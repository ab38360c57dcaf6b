"""Many trees as integer arrays."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, pairwise
from typing import TYPE_CHECKING, TypeAlias

from automata.runtime import collector_paused, column_of, np
from automata.trees.symbols import Alphabet, Symbol
from automata.trees.terms import TermParser
from automata.trees.tree import Tree, as_tree, fold_into, make_tree
from automata.work import paced

if TYPE_CHECKING:
    from numpy.typing import NDArray

Indexes: TypeAlias = "NDArray[np.intp]"


class Forest:
    """A batch of trees (or terms) in which equal subtrees are stored once.

    Nodes are numbered by height and then by symbol, so children come before their parents.
    Node `i` has the symbol `symbols[symbol[i]]` and the children
    `child[offset[i]:offset[i + 1]]`; tree `t` is node `roots[t]`.

    Args:
        trees: Trees, or terms.

    Raises:
        ParseError: If a term is malformed.

    Example:
        >>> Forest(["f(a, b)", "g(f(a, b))"])
        <Forest of 2 trees, 4 distinct nodes>
    """

    symbols: tuple[Symbol, ...]
    symbol: Indexes
    height: Indexes
    rank: Indexes
    offset: Indexes
    child: Indexes
    roots: Indexes
    rank_cuts: Indexes  # the boundaries of the runs of nodes of one height and rank

    def __init__(self, trees: Iterable[Tree | str] = ()) -> None:
        builder = ForestBuilder()
        with collector_paused():
            for tree in [trees] if isinstance(trees, str | Tree) else paced(column_of(trees)):
                builder.add(tree)
        builder.fill(self)

    @cached_property
    def alphabet(self) -> Alphabet:
        return Alphabet(self.symbols)

    @property
    def node_count(self) -> int:
        return len(self.symbol)

    def _cuts(self, key: Indexes) -> Indexes:
        """The boundaries of the runs of nodes that agree in height and in `key`."""
        changes = np.flatnonzero((np.diff(self.height) != 0) | (np.diff(key) != 0)) + 1
        return np.concatenate([[0], changes, [len(key)]]) if len(key) else np.zeros(1, np.intp)

    def children_of(self, start: int, stop: int) -> Indexes:
        """The children of the nodes from `start` to before `stop`, which have one rank, as rows.

        Example:
            >>> Forest(["f(a, b)", "f(b, b)"]).children_of(2, 4).tolist()
            [[0, 1], [1, 1]]
        """
        return self.child[self.offset[start] : self.offset[stop]].reshape(stop - start, -1)

    def groups(self) -> Iterator[tuple[Symbol, slice, Indexes]]:
        """Bottom-up, each run of nodes of one height and symbol, with their children.

        Example:
            >>> [(str(symbol), nodes) for symbol, nodes, _ in Forest(["f(a, a)"]).groups()]
            [('a/0', slice(0, 1, None)), ('f/2', slice(1, 2, None))]
        """
        for start, stop in paced(pairwise(self._cuts(self.symbol).tolist())):
            symbol = self.symbols[self.symbol[start]]
            yield symbol, slice(start, stop), self.children_of(start, stop)

    def nodes(self) -> Iterator[tuple[Symbol, list[int]]]:
        """Bottom-up, each node's symbol and children.

        Example:
            >>> [(symbol.name, children) for symbol, children in Forest(["f(a, a)"]).nodes()]
            [('a', []), ('f', [0, 0])]
        """
        child = self.child.tolist()
        spans = paced(pairwise(self.offset.tolist()))
        for symbol, (start, stop) in zip(self.symbol.tolist(), spans):
            yield self.symbols[symbol], child[start:stop]

    def select(self, trees: Indexes) -> Forest:
        """The forest of some of the trees, whose indexes `trees` lists.

        Example:
            >>> print(*Forest(["a", "g(b)", "c"]).select([2, 0]))
            c a
        """
        part = object.__new__(Forest)
        part.symbols = self.symbols
        nodes, roots = self.nodes_of(trees), self.roots[trees]
        part._arrange(nodes, self.symbol, self.height, self.offset, self.child, roots)
        return part

    def nodes_of(self, trees: Indexes) -> Indexes:
        """The nodes of some of the trees, in the order that they have in `select(trees)`.

        Example:
            >>> Forest(["a", "g(b)", "c"]).nodes_of([1]).tolist()
            [1, 3]
        """
        found = np.zeros(self.node_count, bool)
        frontier = np.unique(self.roots[trees])
        while len(frontier):
            found[frontier] = True
            below = self.child[_ranges(self.offset[frontier], self.rank[frontier])]
            frontier = np.unique(below[~found[below]])
        return np.flatnonzero(found)

    def _arrange(
        self,
        order: Indexes,
        symbol: Indexes,
        height: Indexes,
        offset: Indexes,
        child: Indexes,
        roots: Indexes,
    ) -> None:
        """Take the nodes listed in `order` from arrays that number them otherwise."""
        number = np.empty(len(symbol), np.intp)
        number[order] = np.arange(len(order))
        ranks = offset[order + 1] - offset[order]
        used, self.symbol = np.unique(symbol[order], return_inverse=True)
        self.symbols = tuple(self.symbols[index] for index in used)
        self.height = height[order]
        self.offset = np.concatenate([np.zeros(1, np.intp), np.cumsum(ranks)])
        self.child = number[child[_ranges(offset[order], ranks)]]
        self.roots = number[roots]
        self.rank, self.rank_cuts = ranks, self._cuts(ranks)

    @cached_property
    def subtrees(self) -> list[Tree]:
        """The tree at each node."""
        trees: list[Tree] = []
        with collector_paused():
            for symbol, children in self.nodes():
                trees.append(make_tree(symbol.name, tuple([trees[child] for child in children])))
        return trees

    def __getitem__(self, index: int) -> Tree:
        return self.subtrees[int(self.roots[index])]

    def __iter__(self) -> Iterator[Tree]:
        return map(self.subtrees.__getitem__, self.roots.tolist())

    def __len__(self) -> int:
        return len(self.roots)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "subtrees"}

    def __repr__(self) -> str:
        return f"<Forest of {len(self):,} trees, {self.node_count:,} distinct nodes>"


def as_forest(trees: Forest | Iterable[Tree | str]) -> Forest:
    return trees if isinstance(trees, Forest) else Forest(trees)


def _ranges(starts: Indexes, lengths: Indexes) -> Indexes:
    """The concatenation of `range(start, start + length)` for each pair."""
    ranges: Indexes = np.repeat(starts - np.cumsum(lengths) + lengths, lengths)
    return ranges + np.arange(len(ranges))


class ForestBuilder:
    """Collects trees one at a time. Terms go in without becoming `Tree` objects."""

    def __init__(self) -> None:
        self._index: dict[str, dict[tuple[int, ...], int]] = defaultdict(dict)
        self._labels: list[str] = []
        self._children: list[tuple[int, ...]] = []
        self._roots: list[int] = []
        self._parser = TermParser(self._node)
        self._node_of_object: dict[int, int] = {}
        self._objects: list[Tree] = []  # kept alive, so that their ids stay theirs

    def _node(self, label: str, children: tuple[int, ...]) -> int:
        fresh = len(self._labels)
        node = self._index[label].setdefault(children, fresh)
        if node == fresh:
            self._labels.append(label)
            self._children.append(children)
        return node

    def add(self, tree: Tree | str) -> None:
        if isinstance(tree, str):
            self._roots.append(self._parser.parse(tree))
        else:
            self._objects.append(as_tree(tree))
            self._roots.append(fold_into(tree, self._node, self._node_of_object))

    def build(self) -> Forest:
        """The forest of the trees added. It spends the builder."""
        forest = object.__new__(Forest)
        self.fill(forest)
        return forest

    def fill(self, forest: Forest) -> None:
        self._index.clear()
        heights: list[int] = []
        for children in self._children:
            highest = -1
            for below in children:  # twice as fast as max
                if heights[below] > highest:
                    highest = heights[below]
            heights.append(highest + 1)
        ranks = list(map(len, self._children))
        forest.symbols = tuple(Alphabet(set(zip(self._labels, ranks))))
        number: dict[tuple[str, int], int] = {s: i for i, s in enumerate(forest.symbols)}
        symbol = np.fromiter(map(number.__getitem__, zip(self._labels, ranks)), np.intp)
        height = np.array(heights, np.intp)
        offset = np.cumsum([0, *ranks], dtype=np.intp)
        child = np.fromiter(chain.from_iterable(self._children), np.intp)
        self._children.clear()
        order = np.lexsort((symbol, height))
        forest._arrange(order, symbol, height, offset, child, np.array(self._roots, np.intp))
