"""Inclusion between nondeterministic automata, by upward antichains.

The usual algorithm (Bouajjani, Habermehl, Holík, Touili and Vojnar) keeps pairs of one state of
the first automaton and a set of the second's. Here a pair holds a *set* of the first's states, all
reached by one tree, so one bit operation does the work of many pairs. A pair with a smaller second
set is closer to a counterexample, and makes the same first states redundant in a larger one.
The same pruning applies to masks of rules, at each child position and for each prefix of children.
"""

from __future__ import annotations

from heapq import heappop, heappush
from itertools import count
from typing import TypeAlias

from automata.algorithms.bitsets import BitRules
from automata.algorithms.simulation import simulates
from automata.limits import MAX_STATES, check_limit
from automata.trees.symbols import Symbol
from automata.trees.tree import Tree, make_tree

# Most counterexamples show before this many pairs are kept, and most inclusions that outlast it
# follow from a simulation, which takes polynomial time.
_PATIENCE = 40
# On few rules the simulation is tried sooner: once the search has cost about as much as it will.
_RULES_PER_PAIR = 30

# Rules of the first and of the second automaton that these children allow, and the children's size.
_Item: TypeAlias = tuple[int, int, tuple[Tree, ...], int]


class _Joins:
    """What has arrived at the child positions of one symbol."""

    __slots__ = ("children", "fired", "first", "name", "prefixes", "second")

    def __init__(self, symbol: Symbol, first: BitRules, second: BitRules) -> None:
        self.name, self.first, self.second = symbol.name, first[symbol], second[symbol]
        self.children: list[list[_Item]] = [[] for _ in range(symbol.rank)]
        # prefixes[i] fills positions 0 to i, so the first list is that of the first children.
        self.prefixes: list[list[_Item]] = [[] for _ in range(symbol.rank - 1)]
        self.prefixes[:1] = self.children[:1]
        self.fired: dict[object, int] = {}

    def arrive(self, position: int, item: _Item) -> list[_Item]:
        """The full rows of children that a new child completes."""
        self.children[position].append(item)
        rows = _join(self.prefixes[position - 1], [item]) if position else [item]
        for following in range(position + 1, len(self.children)):
            if following > 1:
                rows = _admit(self.prefixes[following - 1], rows)
            if not rows:
                break
            rows = _join(rows, self.children[following])
        return rows


def _join(prefixes: list[_Item], children: list[_Item]) -> list[_Item]:
    return [
        (both, left_second & second, left_trees + trees, left_size + size)
        for left_first, left_second, left_trees, left_size in prefixes
        for first, second, trees, size in children
        if (both := left_first & first)
    ]


def _admit(antichain: list[_Item], items: list[_Item]) -> list[_Item]:
    """Add what is not redundant in `items`, and return it."""
    start = len(antichain)
    for first, second, trees, size in items:
        for old_first, old_second, _, old_size in antichain:
            if old_first & first and old_second & second == old_second and old_size <= size:
                first &= ~old_first
                if not first:
                    break
        else:
            antichain.append((first, second, trees, size))
    return antichain[start:]


def antichain_witness(
    first: BitRules, second: BitRules, *, smallest: bool = False, max_states: int = MAX_STATES
) -> Tree | None:
    """A tree that `first` accepts and `second` rejects, if there is one.

    Small second sets go first, since they prune most. With `smallest`, small trees do.
    """
    node_size = int(smallest)  # otherwise every size is 0, and never stands in the way of pruning
    queue: list[tuple[int, int, int, int, Tree]] = []
    queued: dict[object, int] = {}
    ticket = count()

    def fire(joins: _Joins, rows: list[_Item]) -> None:
        fired = joins.fired
        for first_rules, second_rules, trees, size in rows:
            key = (second_rules, size) if smallest else second_rules
            old = fired.get(key, 0)
            if first_rules | old == old:
                continue
            fired[key] = first_rules | old
            states = joins.first.targets.of(first_rules & ~old)
            others = joins.second.targets.of(second_rules)
            key = (others, size) if smallest else others
            old = queued.get(key, 0)
            if states | old == old:
                continue
            queued[key] = states | old
            if smallest:
                priority = size + 1
            else:
                is_witness = states & first.final and not others & second.final
                priority = -1 if is_witness else others.bit_count()
            tree = make_tree(joins.name, trees)
            heappush(queue, (priority, -next(ticket), states & ~old, others, tree))

    slots = []
    for symbol, rules in first.rules.by_symbol.items():
        if rules:
            joins = _Joins(symbol, first, second)
            if not symbol.rank:
                fire(joins, [(joins.first.all_rules, joins.second.all_rules, (), 0)])
            for position, masks in enumerate(joins.first.masks):
                slots.append(
                    (masks.occurring, masks, joins.second.masks[position], joins, position)
                )

    patience = min(_PATIENCE, 1 + first.rules.count // _RULES_PER_PAIR)
    kept: list[tuple[int, int]] = []
    while queue:
        priority, _, states, others, tree = heappop(queue)
        if states & first.final and not others & second.final:
            return tree
        for old_states, old_others in kept:
            if old_states & states and old_others & others == old_others:
                states &= ~old_states
        if not states:
            continue
        kept.append((states, others))
        check_limit(len(kept), max_states, "sets of states", "max_states")
        if len(kept) == patience and simulates(first.rules, second):
            return None
        for occurring, masks, other_masks, joins, position in slots:
            if states & occurring:
                first_rules = masks[states & occurring]
                second_rules = other_masks[others & other_masks.occurring]
                for old_first, old_second, _, _ in joins.children[position]:
                    if old_first & first_rules and old_second & second_rules == old_second:
                        first_rules &= ~old_first
                if first_rules:
                    item = (first_rules, second_rules, (tree,), priority * node_size)
                    fire(joins, joins.arrive(position, item))
    return None
