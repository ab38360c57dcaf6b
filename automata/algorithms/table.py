"""The deterministic core: a layered decision diagram for each symbol.

A symbol of rank r has r layers. To find the target of `f(q1, ..., qr)`, start at node 0 and, in
layer i, follow the edge for the *class* of `qi`. The last edge leads to the target. States that
behave alike at a position share a class, and prefixes that behave alike share a node. At rank 2
this is the product form of Gallagher, Ajspur and Kafle.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

from automata.algorithms.rules import DEAD, Rule, Rules
from automata.limits import MAX_RULES, check_limit
from automata.trees.symbols import Symbol


class Layer(NamedTuple):
    classes: dict[int, int]  # state -> class
    rows: list[dict[int, int]]  # node -> class -> node of the next layer, or target

    def members(self) -> dict[int, list[int]]:
        members = defaultdict(list)
        for state, kind in self.classes.items():
            members[kind].append(state)
        return members

    def columns(self) -> dict[int, list[int]]:
        """For each class, the nodes that have an edge for it."""
        columns = defaultdict(list)
        for node, row in enumerate(self.rows):
            for kind in row:
                columns[kind].append(node)
        return columns


def empty_diagram(rank: int) -> list[Layer]:
    return [Layer({}, [] if position else [{}]) for position in range(rank)]


@dataclass(frozen=True)
class Table:
    """A partial deterministic machine with an output for each state; `None` rejects.

    Missing entries lead to `default`. That is `DEAD`, or a state that has no class anywhere and
    so absorbs everything. Only running and counting rules look at `default`: other algorithms
    take `explicit()`.
    """

    outputs: Sequence[Hashable]
    leaves: dict[Symbol, int]  # every constant of the alphabet; DEAD where it has no rule
    diagrams: dict[Symbol, list[Layer]]  # every other symbol
    default: int = DEAD

    @property
    def size(self) -> int:
        return len(self.outputs)

    @property
    def symbols(self) -> list[Symbol]:
        return [*self.leaves, *self.diagrams]

    @cached_property
    def slots(self) -> list[tuple[Symbol, int, Layer]]:
        """Every symbol and child position, a symbol's layers next to each other."""
        return [
            (symbol, position, layer)
            for symbol, layers in self.diagrams.items()
            for position, layer in enumerate(layers)
        ]

    def uses(self) -> list[list[int]]:
        """For each state, the slots at which it has a class."""
        uses: list[list[int]] = [[] for _ in self.outputs]
        for slot, (_, _, layer) in enumerate(self.slots):
            for state in layer.classes:
                uses[state].append(slot)
        return uses

    def output(self, state: int) -> Hashable:
        return None if state == DEAD else self.outputs[state]

    def step(self, symbol: tuple[str, int], children: Sequence[int]) -> int:
        if not children:
            if symbol not in self.leaves:
                return DEAD
            node = self.leaves[symbol]
        elif symbol not in self.diagrams or DEAD in children:
            return DEAD
        else:
            node = 0
            for (classes, rows), child in zip(self.diagrams[symbol], children):
                node = rows[node].get(classes.get(child, DEAD), DEAD)
                if node == DEAD:
                    break
        return self.default if node == DEAD else node

    @cached_property
    def rule_count(self) -> int:
        if self.default != DEAD:
            return sum(self.size**symbol.rank for symbol in self.symbols)
        total = sum(target != DEAD for target in self.leaves.values())
        for layers in self.diagrams.values():
            paths = {0: 1}
            for classes, rows in layers:
                widths = Counter(classes.values())
                following: dict[int, int] = defaultdict(int)
                for node, count in paths.items():
                    for kind, successor in rows[node].items():
                        following[successor] += count * widths[kind]
                paths = following
            total += sum(paths.values())
        return total

    def is_complete(self) -> bool:
        if self.default != DEAD:
            return True
        if any(len(layer.classes) < self.size for _, _, layer in self.slots):
            return False  # the usual case, and much quicker than counting
        return self.rule_count == sum(self.size**symbol.rank for symbol in self.symbols)

    def completed(self) -> Table:
        """With one more state, which rejects, if any rule is missing."""
        if self.is_complete():
            return self
        return replace(self, outputs=[*self.outputs, None], default=self.size)

    def explicit(self, max_rules: int = MAX_RULES) -> Table:
        """The same machine with the edges to `default` written out."""
        if self.default == DEAD:
            return self
        edges = sum(
            (len(layer.rows) + 1) * (len(set(layer.classes.values())) + 1) + self.size
            for _, _, layer in self.slots
        )
        check_limit(edges, max_rules, "entries in a completed table", "max_rules")
        diagrams = {}
        for symbol, layers in self.diagrams.items():
            # Every layer but the first gets one more node, from which all edges lead to default.
            fallbacks = [*(len(layer.rows) for layer in layers[1:]), self.default]
            filled: list[Layer] = []
            for (classes, rows), fallback in zip(layers, fallbacks):
                other = max(classes.values(), default=DEAD) + 1
                blank = dict.fromkeys([*classes.values(), other], fallback)
                full_rows = [blank | row for row in rows] + [blank] * bool(filled)
                filled.append(Layer(dict.fromkeys(range(self.size), other) | classes, full_rows))
            diagrams[symbol] = filled
        leaves = {symbol: self.step(symbol, ()) for symbol in self.leaves}
        return Table(self.outputs, leaves, diagrams)

    @staticmethod
    def from_rules(rules: Rules, outputs: Sequence[Hashable] | None = None) -> Table:
        """Deterministic rules as one trie for each symbol."""
        leaves, diagrams = {}, {}
        for symbol, group in rules.by_symbol.items():
            if not symbol.rank:
                leaves[symbol] = group[0][0] if group else DEAD
                continue
            layers = diagrams[symbol] = empty_diagram(symbol.rank)
            nodes = [0] * len(group)
            for position, (classes, rows) in enumerate(layers, 1):
                following = layers[position].rows if position < symbol.rank else None
                for index, rule in enumerate(group):
                    row = rows[nodes[index]]
                    kind = classes.setdefault(rule[position], len(classes))
                    if following is None:
                        row[kind] = rule[0]
                        continue
                    if kind not in row:
                        row[kind] = len(following)
                        following.append({})
                    nodes[index] = row[kind]
        if outputs is None:
            outputs = [state in rules.final or None for state in range(rules.size)]
        return Table(outputs, leaves, diagrams)

    def to_rules(self, max_rules: int = MAX_RULES, advice: str = "") -> Rules:
        """Every rule, spelled out. States with an output are final."""
        check_limit(self.rule_count, max_rules, "explicit rules", "max_rules", advice)
        table = self.explicit(max(4 * self.rule_count + 4 * len(self.slots), max_rules))
        by_symbol: dict[Symbol, list[Rule]] = {
            symbol: [] if target == DEAD else [(target,)] for symbol, target in table.leaves.items()
        }
        for symbol, layers in table.diagrams.items():
            by_symbol[symbol] = sorted(_spell_out(layers))
        final = (state for state, output in enumerate(self.outputs) if output is not None)
        return Rules(self.size, by_symbol, frozenset(final))


def _spell_out(layers: list[Layer]) -> Iterator[Rule]:
    # Backwards, so that only paths which end in a target are ever built.
    suffixes: dict[int, list[tuple[int, tuple[list[int], ...]]]] | None = None
    for layer in reversed(layers):
        members = layer.members()
        suffixes = {
            node: [
                (target, (members[kind], *rest))
                for kind, successor in row.items()
                for target, rest in ([(successor, ())] if suffixes is None else suffixes[successor])
            ]
            for node, row in enumerate(layer.rows)
        }
    for target, choices in suffixes[0] if suffixes else ():
        yield from product((target,), *choices)
