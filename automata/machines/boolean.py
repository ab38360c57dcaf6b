"""Union, intersection and difference, each in the representation that stays small."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from automata.algorithms import combination
from automata.algorithms.product import product
from automata.algorithms.rules import DEAD
from automata.machines.automaton import TreeAutomaton
from automata.machines.dfsta import DFSTA
from automata.machines.machine import Machine, as_automaton
from automata.machines.nfsta import NFSTA

_FEW_RULES = 100_000


def acceptors(operation: str, *machines: Machine) -> list[TreeAutomaton]:
    automata = [as_automaton(machine) for machine in machines]
    for automaton in automata:
        automaton._require_acceptor(operation)
    return automata


def suits_rules(first: TreeAutomaton, second: TreeAutomaton) -> bool:
    """Whether to work on explicit rules: one side is an NFSTA, and a DFSTA has few of them."""
    tables = [side for side in (first, second) if isinstance(side, DFSTA)]
    return len(tables) < 2 and all(side.rule_count <= _FEW_RULES for side in tables)


def _product(
    first: TreeAutomaton,
    second: TreeAutomaton,
    output: Callable[[Hashable, Hashable], Hashable],
    needs: tuple[bool, bool],
    max_states: int,
    max_rules: int,
) -> DFSTA:
    """States are pairs, in which `None` is a side's sink."""
    left, right = (
        side
        if isinstance(side, DFSTA)
        else side.minimize(max_states=max_states, max_rules=max_rules)
        for side in (first, second)
    )
    table, pairs = product(
        left._table, right._table, output, needs=needs, max_states=max_states, max_rules=max_rules
    )
    if None in left._number or None in right._number:
        return DFSTA._of(range(table.size), table)
    named = [
        (None if p == DEAD else left.states[p], None if q == DEAD else right.states[q])
        for p, q in pairs
    ]
    return DFSTA._of(named, table)


def union(first: Machine, second: Machine, max_states: int, max_rules: int) -> TreeAutomaton:
    left, right = acceptors("union", first, second)
    if not suits_rules(left, right):
        return _product(left, right, lambda p, q: p or q, (False, False), max_states, max_rules)
    states = [(side, q) for side, automaton in enumerate((left, right)) for q in automaton.states]
    return NFSTA._of(states, combination.disjoint_union(left._as_rules(), right._as_rules()))


def intersection(first: Machine, second: Machine, max_states: int, max_rules: int) -> TreeAutomaton:
    left, right = acceptors("intersection", first, second)
    if not suits_rules(left, right):
        return _product(left, right, lambda p, q: p and q, (True, True), max_states, max_rules)
    rules, pairs = combination.intersection(
        left._as_rules(), right._as_rules(), max_states, max_rules
    )
    return NFSTA._of([(left.states[p], right.states[q]) for p, q in pairs], rules)


def difference(first: Machine, second: Machine, max_states: int, max_rules: int) -> DFSTA:
    left, right = acceptors("difference", first, second)
    return _product(left, right, only_first, (True, False), max_states, max_rules)


def only_first(first: Hashable, second: Hashable) -> Hashable:
    return None if second else first
