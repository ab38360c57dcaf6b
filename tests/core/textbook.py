"""Naive twins of the algorithms. They see a machine only through its listed rules."""

from collections import defaultdict
from functools import cache
from itertools import combinations, product

import networkx as nx
from hypothesis import assume

from automata.trees import Alphabet, Tree

NOTHING = frozenset()
_MOST_ENTRIES = 2_000  # the few examples with more would take most of the time


class Twin:
    def __init__(self, automaton):
        self.automaton, self.targets = automaton, defaultdict(set)
        for label, children, target in automaton.rules:
            self.targets[label, children].add(target)
        self.step, self.states_of = cache(self.step), cache(self.states_of)

    def step(self, label, subsets):
        rows = product(*subsets)
        return frozenset(q for row in rows for q in self.targets.get((label, row), ()))

    def states_of(self, tree):
        return self.step(tree.label, tuple(map(self.states_of, tree.children)))

    def output(self, subset):
        if self.automaton.is_classifier:
            return next((self.automaton.outputs.get(state) for state in subset), None)
        return bool(subset & self.automaton.final)

    def __call__(self, tree):
        return self.output(self.states_of(tree))


def alphabet_of(*automata):
    return Alphabet([symbol for automaton in automata for symbol in automaton.alphabet])


def closure(alphabet, step):
    """The complete table of the values that trees have, by repeating until nothing is new."""
    table, values = {}, set()
    while True:
        assume(sum(len(values) ** rank for _, rank in alphabet) < _MOST_ENTRIES)
        for label, rank in alphabet:
            for row in product(values, repeat=rank):
                if (label, row) not in table:
                    table[label, row] = step(label, row)
        if set(table.values()) == values:
            return table
        values = set(table.values())


def determinize(automaton):
    """The subset automaton, the empty set included, as a graph.

    A child has an edge to its target for each one-level context: a label, a position, siblings.
    """
    twin, graph = Twin(automaton), nx.DiGraph()
    for (label, row), target in closure(automaton.alphabet, twin.step).items():
        graph.add_node(target, output=twin.output(target))
        for position, child in enumerate(row):
            graph.add_edge(child, target)
            context = label, row[:position], row[position + 1 :]
            graph.nodes[child].setdefault("next", {})[context] = target
    return graph


def live_subsets(graph):
    good = {node for node, output in graph.nodes(data="output") if output not in (None, False)}
    return good.union(*(nx.ancestors(graph, node) for node in good))


def nerode_classes(automaton):
    """Table filling: two subsets differ if some context leads them to different outputs."""
    graph = determinize(automaton)
    pairs = nx.DiGraph()
    pairs.add_node("differ")
    for p, q in combinations(graph, 2):
        first, second = graph.nodes[p], graph.nodes[q]
        if first["output"] != second["output"]:
            pairs.add_edge(frozenset([p, q]), "differ")
            continue
        for context, target in first.get("next", {}).items():
            pairs.add_edge(frozenset([p, q]), frozenset([target, second["next"][context]]))
    distinct = nx.ancestors(pairs, "differ")
    alike = nx.empty_graph(live_subsets(graph))
    alike.add_edges_from([p for p in combinations(alike, 2) if frozenset(p) not in distinct])
    return list(nx.connected_components(alike))


def joint_outputs(*automata):
    """For each tuple of answers that some tree gets from these automata, its least size."""
    twins = [Twin(automaton) for automaton in automata]

    def step(label, row):
        columns = zip(*row) if row else [()] * len(twins)
        return tuple(twin.step(label, column) for twin, column in zip(twins, columns))

    table, sizes, changed = closure(alphabet_of(*automata), step), {}, True
    while changed:
        changed = False
        for (_, row), target in table.items():
            size = 1 + sum(sizes.get(child, float("inf")) for child in row)
            if size < sizes.get(target, float("inf")):
                sizes[target], changed = size, True
    least = {}
    for value in sorted(sizes, key=sizes.get):
        least.setdefault(tuple(twin.output(part) for twin, part in zip(twins, value)), sizes[value])
    return least


def equivalent(first, second):
    return all(ours == theirs for ours, theirs in joint_outputs(first, second))


def minimal_graph(automaton):
    """The minimal automaton in the shape of `to_networkx`, for networkx to match."""
    twin, graph = Twin(automaton), nx.MultiDiGraph()
    block = {subset: i for i, found in enumerate(nerode_classes(automaton)) for subset in found}
    for subset, index in block.items():
        graph.add_node(index, final=twin.output(subset) not in (None, False))
    rules = {
        (label, tuple(block[child] for child in row), block[target])
        for (label, row), target in closure(automaton.alphabet, twin.step).items()
        if target in block
    }
    for rule in rules:
        graph.add_node(rule, label=rule[0])
        graph.add_edge(rule, rule[2])
        for position, child in enumerate(rule[1]):
            graph.add_edge(child, rule, position=position)
    return graph


def useful_states(automaton):
    reachable = set().union(*determinize(automaton))
    below = nx.DiGraph()
    below.add_node("root")
    below.add_edges_from(("root", (state,)) for state in automaton.final & reachable)
    for _, children, target in automaton.rules:
        if reachable >= set(children):
            below.add_edges_from(((target,), (child,)) for child in children)
    return {state for (state,) in nx.descendants(below, "root")}


def is_finite(automaton):
    graph = determinize(automaton)
    return nx.is_directed_acyclic_graph(graph.subgraph(live_subsets(graph)))


def simulation(automaton):
    """The pairs (p, q) in which q can match every rule of p, child by child."""
    into = defaultdict(list)
    for label, children, target in automaton.rules:
        into[target].append(((label, len(children)), children))
    relation, previous = set(product(automaton.states, repeat=2)), None
    while relation != previous:
        previous = relation
        relation = {
            (p, q)
            for p, q in previous
            if all(
                any(
                    symbol == other and previous >= set(zip(row, wider)) for other, wider in into[q]
                )
                for symbol, row in into[p]
            )
        }
    return relation


@cache
def trees_of_size(alphabet, size):
    return [Tree(label, row) for label, rank in alphabet for row in _rows(alphabet, rank, size - 1)]


def _rows(alphabet, length, size):
    if not length:
        return [()] if size == 0 else []
    return [
        (first, *rest)
        for part in range(1, size + 1)
        for rest in _rows(alphabet, length - 1, size - part)
        for first in trees_of_size(alphabet, part)
    ]


def small_trees(*automata, largest=5):
    alphabet = alphabet_of(*automata)
    return [tree for size in range(1, largest + 1) for tree in trees_of_size(alphabet, size)]
