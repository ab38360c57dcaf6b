"""Python integers as sets of states and as sets of rules.

Number a symbol's rules. The *mask* of a set of states at a child position is the set of rules
whose child there is in the set. The rules that fire are the AND of the positions' masks.
"""

from __future__ import annotations

from collections.abc import Iterable

from automata.algorithms.rules import Rule, Rules
from automata.trees.symbols import Symbol

_CACHE_ENTRIES = 100_000


def bits_of(members: Iterable[int]) -> int:
    bits = 0
    for member in members:
        bits |= 1 << member
    return bits


def members_of(bits: int) -> list[int]:
    """In descending order."""
    members = []
    while bits:
        top = bits.bit_length() - 1
        members.append(top)
        bits ^= 1 << top
    return members


class Masks(dict[int, int]):
    """One child position: `masks[states & masks.occurring]` is the mask of `states`."""

    __slots__ = ("_of_state", "occurring")

    def __init__(self, children: Iterable[int]) -> None:
        of_state: dict[int, int] = {}
        bit = 1
        for child in children:
            if child in of_state:
                of_state[child] |= bit
            else:
                of_state[child] = bit
            bit <<= 1
        self._of_state = of_state
        self.occurring = bits_of(of_state)

    def __missing__(self, states: int) -> int:
        of_state, mask, rest = self._of_state, 0, states
        while rest:
            top = rest.bit_length() - 1
            mask |= of_state[top]
            rest ^= 1 << top
        if len(self) < _CACHE_ENTRIES:
            self[states] = mask
        return mask


class Targets(dict[int, int]):
    """`targets[mask]` is the set of targets of the rules in `mask`."""

    __slots__ = ("_first_rule", "_targets")

    def __init__(self, targets: tuple[int, ...]) -> None:
        self._targets = targets
        self._first_rule = dict(zip(reversed(targets), range(len(targets) - 1, -1, -1)))

    def __missing__(self, mask: int) -> int:
        targets, first_rule, states, rest = self._targets, self._first_rule, 0, mask
        while rest:
            target = targets[rest.bit_length() - 1]
            states |= 1 << target
            rest &= (1 << first_rule[target]) - 1  # rules are sorted: this clears all of target's
        if len(self) < _CACHE_ENTRIES:
            self[mask] = states
        return states


class BitSymbol:
    """The rules of one symbol, ready for sets of states."""

    __slots__ = ("all_rules", "masks", "rules", "targets")

    def __init__(self, rules: list[Rule], rank: int) -> None:
        targets, *columns = zip(*rules) if rules else [()] * (rank + 1)
        self.rules = rules
        self.all_rules = (1 << len(rules)) - 1
        self.targets = Targets(targets)
        self.masks = [Masks(column) for column in columns]

    def firing(self, children: Iterable[int]) -> int:
        mask = self.all_rules
        for masks, states in zip(self.masks, children):
            mask &= masks[states & masks.occurring]
        return mask


class BitRules(dict[Symbol, BitSymbol]):
    """A `BitSymbol` for any symbol, built when it is first asked for."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.final = bits_of(rules.final)

    def __missing__(self, symbol: Symbol) -> BitSymbol:
        self[symbol] = BitSymbol(self.rules.by_symbol.get(symbol, []), symbol.rank)
        return self[symbol]

    def step(self, symbol: Symbol, children: Iterable[int]) -> int:
        return self[symbol].targets[self[symbol].firing(children)]
