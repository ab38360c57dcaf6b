"""Closing a set of values under the symbols: the loop behind every deterministic construction."""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from dataclasses import dataclass
from operator import add
from typing import Any, Generic, TypeVar

from automata.algorithms.rules import DEAD
from automata.algorithms.table import Layer, Table, empty_diagram
from automata.limits import check_limit
from automata.runtime import collector_paused
from automata.trees.symbols import Symbol

Value = TypeVar("Value", bound=Hashable)

# Pairs that lead nowhere cost time but no memory, and a class entry costs less than an edge.
_TRIES_PER_RULE = 20
_CLASS_ENTRIES_PER_RULE = 3


@dataclass(frozen=True)
class Algebra(Generic[Value]):
    """How a symbol maps its children's values to its own, a child at a time.

    A *partial* begins as `start(symbol)` and takes in one child's *key* at each position, through
    `combine`; `finish(symbol)` maps the last partial to a value. Values with equal keys share a
    class, and equal partials a node. A false key or partial, or the value `None`, means no rule.
    `forget(symbol, position)` may give a function that drops from the partials after that position
    what the later children no longer need, so that more of them are equal.
    """

    symbols: Sequence[Symbol]
    start: Callable[[Symbol], Any]
    keys: Callable[[Value], Iterable[Any]]  # one for each symbol and position, in order
    combine: Callable[[Any, Any], Any]
    finish: Callable[[Symbol], Callable[[Any], Value | None]]
    output: Callable[[Value], Hashable]
    forget: Callable[[Symbol, int], Callable[[Any], Any] | None] = lambda symbol, position: None
    without_rules: Container[Symbol] = ()  # these get no keys


def function_algebra(
    symbols: Sequence[Symbol],
    step: Callable[[Symbol, tuple[Value, ...]], Value | None],
    output: Callable[[Value], Hashable],
) -> Algebra[Value]:
    """An algebra about which nothing is known but its `step`: partials are tuples of children."""
    slots = sum(symbol.rank for symbol in symbols)
    return Algebra(
        symbols,
        start=lambda symbol: (),
        keys=lambda value: [(value,)] * slots,
        combine=add,
        finish=lambda symbol: lambda children: step(symbol, children),
        output=output,
    )


class _Slot:
    """A layer under construction, with the keys and partials that its numbers stand for."""

    def __init__(self, following: _Slot | None, finish: Any) -> None:
        self.layer = Layer({}, [])
        self.keys: dict[Any, int] = {}
        self.partials: dict[Any, int] = {}
        self.following, self.finish = following, finish  # before the last slot, it forgets


def explore(algebra: Algebra[Value], max_states: int, max_rules: int) -> tuple[Table, list[Value]]:
    """The table of the values that some tree has, and the value of each state."""
    values: list[Value] = []
    state_of: dict[Value | None, int] = {None: DEAD}

    def new_state(value: Any) -> int:
        check_limit(len(values) + 1, max_states, "states", "max_states")
        state_of[value] = len(values)
        values.append(value)
        return state_of[value]

    leaves, diagrams = {}, {}
    slots: list[_Slot] = []
    for symbol in algebra.symbols:
        if symbol in algebra.without_rules:
            diagrams[symbol] = empty_diagram(symbol.rank)
            continue
        finish = algebra.finish(symbol)
        if not symbol.rank:
            value = finish(algebra.start(symbol))
            leaves[symbol] = state_of[value] if value in state_of else new_state(value)
            continue
        chain = [_Slot(None, finish)]
        while len(chain) < symbol.rank:
            chain.append(_Slot(chain[-1], algebra.forget(symbol, symbol.rank - len(chain) - 1)))
        chain.reverse()
        chain[0].partials[algebra.start(symbol)] = 0
        chain[0].layer.rows.append({})
        diagrams[symbol] = [slot.layer for slot in chain]
        slots += chain

    combine = algebra.combine
    edges = tries = entries = 0
    with collector_paused():
        for state, value in enumerate(values):
            for slot, key in zip(slots, algebra.keys(value)):
                if not key:
                    continue
                entries += 1
                fresh_kind = len(slot.keys)
                kind = slot.layer.classes[state] = slot.keys.setdefault(key, fresh_kind)
                if kind != fresh_kind:
                    continue
                # A new class meets every node; each node that this creates meets every class.
                nodes: Iterable[tuple[Any, int]] = slot.partials.items()
                kinds: Iterable[tuple[Any, int]] = ((key, kind),)
                while nodes:
                    rows, following, finish = slot.layer.rows, slot.following, slot.finish
                    fresh = []
                    for partial, node in nodes:
                        row = rows[node]
                        for key, kind in kinds:
                            tries += 1
                            if not (longer := combine(partial, key)):
                                continue
                            edges += 1
                            if following is None:
                                result = finish(longer)
                                if (target := state_of.get(result)) is None:
                                    target = new_state(result)
                                if target != DEAD:
                                    row[kind] = target
                                continue
                            if finish:
                                longer = finish(longer)
                            if longer not in following.partials:
                                fresh.append((longer, len(following.partials)))
                                following.partials[longer] = len(following.partials)
                                following.layer.rows.append({})
                                edges += 1  # a node costs memory too
                            row[kind] = following.partials[longer]
                        if edges > max_rules or tries > _TRIES_PER_RULE * max_rules:
                            spent = max(edges, tries // _TRIES_PER_RULE + 1)
                            check_limit(spent, max_rules, "table entries", "max_rules")
                    if following is None:
                        break
                    slot, nodes, kinds = following, fresh, following.keys.items()
            if entries > _CLASS_ENTRIES_PER_RULE * max_rules:
                check_limit(max_rules + 1, max_rules, "table entries", "max_rules")
    return Table([algebra.output(value) for value in values], leaves, diagrams), values
