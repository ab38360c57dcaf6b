"""The product of two tables. Its cost follows the edges that exist, however sparse they are."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import TypeAlias

from automata.algorithms.rules import DEAD
from automata.algorithms.table import Layer, Table, empty_diagram
from automata.limits import check_limit
from automata.runtime import collector_paused
from automata.trees.symbols import symbol_order

Pair: TypeAlias = tuple[int, int]


class _Found:
    """Pairs of nodes or of classes, numbered, and indexed by either half."""

    def __init__(self) -> None:
        self.number: dict[Pair, int] = {}
        self.with_half: tuple[dict[int, list[Pair]], ...] = (defaultdict(list), defaultdict(list))

    def add(self, pair: Pair) -> None:
        self.number[pair] = len(self.number)
        for half, index in zip(pair, self.with_half):
            index[half].append(pair)


class _Slot:
    def __init__(self, sides: tuple[Layer, Layer], is_last: bool) -> None:
        self.sides, self.is_last = sides, is_last
        self.columns = [side.columns() for side in sides]
        self.layer = Layer({}, [])
        self.nodes, self.kinds = _Found(), _Found()

    def add_node(self, node: Pair) -> None:
        self.nodes.add(node)
        self.layer.rows.append({})

    def follow(self, node: Pair, kind: Pair) -> Pair:
        first, second = self.sides
        return (
            DEAD if node[0] == DEAD else first.rows[node[0]].get(kind[0], DEAD),
            DEAD if node[1] == DEAD else second.rows[node[1]].get(kind[1], DEAD),
        )


def product(
    first: Table,
    second: Table,
    output: Callable[[Hashable, Hashable], Hashable],
    *,
    needs: tuple[bool, bool],
    max_states: int,
    max_rules: int,
    stop_at_output: bool = False,
) -> tuple[Table, list[Pair]]:
    """The reachable pairs of states, over the union of the alphabets.

    `needs` says for each side whether a pair is dead once that side is. With `stop_at_output`
    the construction ends, unfinished, soon after the first pair that has an output.
    """
    first, second = first.explicit(max_rules), second.explicit(max_rules)
    drivers = (0,) if needs[0] else (0, 1)  # every live edge is an edge of one of these sides
    pairs: list[Pair] = []
    outputs: list[Hashable] = []
    state_of: dict[Pair, int] = {}

    def is_live(pair: Pair) -> bool:
        if pair[0] == DEAD:
            return not needs[0] and pair[1] != DEAD
        return pair[1] != DEAD or not needs[1]

    def state(pair: Pair) -> int:
        if pair not in state_of:
            check_limit(len(pairs) + 1, max_states, "states", "max_states")
            state_of[pair] = len(pairs)
            pairs.append(pair)
            outputs.append(output(first.output(pair[0]), second.output(pair[1])))
        return state_of[pair]

    leaves, diagrams = {}, {}
    slots: list[_Slot] = []
    uses: list[dict[int, list[int]]] = [defaultdict(list), defaultdict(list)]
    for symbol in sorted({*first.symbols, *second.symbols}, key=symbol_order):
        if not symbol.rank:
            pair = first.leaves.get(symbol, DEAD), second.leaves.get(symbol, DEAD)
            leaves[symbol] = state(pair) if is_live(pair) else DEAD
            continue
        left, right = (
            t.diagrams.get(symbol) or empty_diagram(symbol.rank) for t in (first, second)
        )
        for position, sides in enumerate(zip(left, right), 1):
            for side in drivers:
                for member in sides[side].classes:
                    uses[side][member].append(len(slots))
            slots.append(_Slot(sides, position == symbol.rank))
        slots[-symbol.rank].add_node((0, 0))
        diagrams[symbol] = [slot.layer for slot in slots[-symbol.rank :]]

    edges = 0
    with collector_paused():
        for number, pair in enumerate(pairs):
            if stop_at_output and outputs[number] is not None:
                break
            for index in sorted({i for side in drivers for i in uses[side].get(pair[side], ())}):
                slot = slots[index]
                kind = (
                    slot.sides[0].classes.get(pair[0], DEAD),
                    slot.sides[1].classes.get(pair[1], DEAD),
                )
                if not is_live(kind):
                    continue
                is_new = kind not in slot.kinds.number
                if is_new:
                    slot.kinds.add(kind)
                slot.layer.classes[number] = slot.kinds.number[kind]
                pending = [
                    (index, node, kind)
                    for side in (drivers if is_new else ())
                    for half in slot.columns[side].get(kind[side], ())
                    for node in slot.nodes.with_half[side].get(half, ())
                ]
                while pending:
                    at, node, kind = pending.pop()
                    slot = slots[at]
                    row = slot.layer.rows[slot.nodes.number[node]]
                    column = slot.kinds.number[kind]
                    if column in row or not is_live(to := slot.follow(node, kind)):
                        continue
                    edges += 1
                    if edges > max_rules:
                        check_limit(edges, max_rules, "table entries", "max_rules")
                    if slot.is_last:
                        row[column] = state(to)
                        continue
                    following = slots[at + 1]
                    if to not in following.nodes.number:
                        following.add_node(to)
                        pending += [
                            (at + 1, to, partner)
                            for side in drivers
                            if to[side] != DEAD
                            for half in following.sides[side].rows[to[side]]
                            for partner in following.kinds.with_half[side].get(half, ())
                        ]
                    row[column] = following.nodes.number[to]
    return Table(outputs, leaves, diagrams), pairs
