"""New trees to run a model on: some like the given ones, and some unlike them."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable
from contextlib import suppress
from random import Random

from automata.errors import InputError
from automata.machines import DFSTA
from automata.runtime import collector_paused
from automata.trees import Forest, Tree
from automata.trees.tree import make_tree
from automata.work import GaveUp, paced, trial

# A graft matches the subtree that it replaces down to one of these depths. A deep match keeps a
# tree typical of its source, and a shallow one tries something new.
_DEPTHS = (0, 1, 2, 3, 5)
_CUTS = (1, 1, 2, 4, 8)  # about so many in a tree
_GAP_TO_GROW = 4  # nodes between two cuts, at most, while a tree is too small
_TRIES = 5  # for a tree that differs from its host
_LARGEST_HOST = 2_000  # larger trees would use up the budget of nodes
_USUAL = 0.95  # so would the few that are over twice as large as this share of the given trees
_LARGEST_DRAWN = 100  # drawing uniformly costs the square of the size
_EDGE = 0.9  # of the largest size; not all of it, since some sizes may have no tree
_DRAWING_STEPS = 20_000_000

Grafts = list[list[int]]
"""For each node of the given trees, the nodes that may replace it, smallest first."""


class Probes:
    """All trees are in the `domain`, as the given ones are, and have at most `largest` nodes."""

    def __init__(self, given: Forest, domain: DFSTA, largest: int) -> None:
        self._given, self._domain = given, domain
        self._nodes = list(given.nodes())
        self._sizes: list[int] = []
        for _, children in self._nodes:
            self._sizes.append(1 + sum([self._sizes[child] for child in children]))
        roots = sorted(given.roots.tolist(), key=self._sizes.__getitem__)
        usual = self._sizes[roots[int(_USUAL * len(roots))]] if roots else largest
        most = min(largest, 2 * usual, _LARGEST_HOST)
        self._hosts = [root for root in roots if self._sizes[root] <= most]
        self._by_size = sorted(range(len(self._nodes)), key=self._sizes.__getitem__)
        # Subtrees of one state in the domain can replace each other without leaving it.
        self._tops = tops = [domain.run_forest(given).tolist()]
        for _ in range(max(_DEPTHS)):
            number: dict[object, int] = {}
            keys = ((symbol, *[tops[-1][c] for c in children]) for symbol, children in self._nodes)
            tops.append([number.setdefault(key, len(number)) for key in keys])
        self._by_top = [self._grafts(tops[depth]) for depth in _DEPTHS]
        sizes = [self._sizes[host] for host in self._hosts] or [1]
        self._least, self._most = min(sizes), max(sizes)
        self._largest = min(largest, max(4 * usual, _LARGEST_DRAWN))
        self._largest_drawn = min(largest, _LARGEST_DRAWN)
        self.mean_size = (sum(sizes) / len(sizes) + self._largest_drawn) / 2

    def _grafts(self, kinds: Iterable[Hashable]) -> Grafts:
        kinds, alike = list(kinds), defaultdict(list)
        for node in self._by_size:
            alike[kinds[node]].append(node)
        return [alike[kind] for kind in kinds]

    def _by_state(self, automaton: DFSTA) -> Grafts:
        """These keep the automaton's answer, and so reach a class that is rare in large trees."""
        return self._grafts(zip(automaton.run_forest(self._given).tolist(), self._tops[0]))

    def near(self, count: int, random: Random) -> list[Tree]:
        """Given trees with subtrees of others grafted in, as large as the given ones."""
        return self._grafted(self._by_top, [self._least] * count, self._most, random)

    def far(self, count: int, random: Random, automaton: DFSTA) -> list[Tree]:
        """Larger grafts, uniform trees, and as many of each of the automaton's classes."""
        trees, grown = [], min(self._most + 1, self._largest)
        for grafts in self._by_top, [self._by_state(automaton)]:
            leasts = [random.randint(grown, self._largest) for _ in range(self._fewer(count // 4))]
            trees += self._grafted(grafts, leasts, self._largest, random)
        least = min(self._least, self._largest_drawn // 2 + 1)
        trees += self._uniform(count - count // 4 - len(trees), least, random)
        return trees + self._uniform(count // 4, least, random, automaton)

    def edge(self, count: int, random: Random, automata: list[DFSTA]) -> list[Tree]:
        """Of about the largest size, where a net drifts most: grafts and uniform trees."""
        leasts = [int(_EDGE * self._largest)] * self._fewer(count // 2)
        trees = self._grafted(list(map(self._by_state, automata)), leasts, self._largest, random)
        return trees + self._uniform(count // 2, int(_EDGE * self._largest_drawn) or 1, random)

    def _uniform(
        self, count: int, least: int, random: Random, automaton: DFSTA | None = None
    ) -> list[Tree]:
        """With an automaton, as many of each of its classes.

        There are none if no tree has such a size, or if counting the trees would take long.
        """
        sizes, seed = (least, self._largest_drawn), random.getrandbits(32)
        with suppress(GaveUp, InputError), trial(max_steps=_DRAWING_STEPS):
            if automaton is None:
                return self._domain.sample(count, sizes, seed=seed)
            return automaton.labelled_samples(count, sizes, on=self._domain, seed=seed).trees
        return []

    def _fewer(self, count: int) -> int:
        """Very large grafts get no more nodes than so many drawn trees would."""
        return count * self._largest_drawn // self._largest

    def _grafted(
        self, choices: list[Grafts], leasts: list[int], most: int, random: Random
    ) -> list[Tree]:
        trees = []
        with collector_paused():
            for least in paced(leasts if self._hosts else []):
                for _ in range(_TRIES):
                    host = random.choice(self._hosts)
                    pieces = self._pieces(host, random.choice(choices), least, most, random)
                    if pieces:
                        trees.append(self._assembled(pieces))
                        break
        return trees

    def _pieces(
        self, host: int, grafts: Grafts, least: int, most: int, random: Random
    ) -> list[tuple[int, bool]]:
        """A new tree in preorder: given nodes, and whether each comes with its whole subtree.

        There are none if nothing was replaced. It stays within `most` nodes, and grows to `least`.
        """
        sizes, pieces, pending, is_new = self._sizes, [], [host], False
        total, gap = sizes[host], max(1, sizes[host] // random.choice(_CUTS))
        to_cut = random.randrange(gap if total >= least else min(gap, _GAP_TO_GROW))
        while pending:
            node = pending.pop()
            if not to_cut:
                alike, kept = grafts[node], total - sizes[node]
                start = bisect_left(alike, min(least - kept, sizes[node]), key=sizes.__getitem__)
                stop = bisect_right(alike, most - kept, key=sizes.__getitem__)
                graft = alike[random.randrange(start, stop)]
                is_new, node, total = is_new or graft != node, graft, kept + sizes[graft]
                to_cut = 1 + random.randrange(2 * gap if total >= least else _GAP_TO_GROW)
            is_whole = to_cut >= sizes[node]
            pieces.append((node, is_whole))
            to_cut -= sizes[node] if is_whole else 1
            if not is_whole:
                pending += reversed(self._nodes[node][1])
        return pieces if is_new else []

    def _assembled(self, pieces: list[tuple[int, bool]]) -> Tree:
        subtrees, done = self._given.subtrees, list[Tree]()
        for node, is_whole in reversed(pieces):
            tree = subtrees[node]
            if not is_whole:
                tree = make_tree(tree.label, tuple([done.pop() for _ in tree.children]))
            done.append(tree)
        return done[0]
