"""Union and intersection of nondeterministic automata."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from automata.algorithms.rules import Rule, Rules
from automata.limits import check_limit
from automata.trees.symbols import Symbol


def disjoint_union(first: Rules, second: Rules) -> Rules:
    """The second automaton's states come after the first's."""
    by_symbol = defaultdict(list, {s: list(rules) for s, rules in first.by_symbol.items()})
    for symbol, rules in second.by_symbol.items():
        by_symbol[symbol] += [tuple([state + first.size for state in rule]) for rule in rules]
    final = first.final | {state + first.size for state in second.final}
    return Rules.of(first.size + second.size, by_symbol, final)


def intersection(
    first: Rules, second: Rules, max_states: int, max_rules: int
) -> tuple[Rules, list[tuple[int, int]]]:
    """The pairs of states that some tree reaches, and their rules."""
    by_symbol: dict[Symbol, list[Rule]] = {s: [] for s in (*first.by_symbol, *second.by_symbol)}
    number: dict[tuple[int, int], int] = {}
    pairs: list[tuple[int, int]] = []
    count = 0

    def add(symbol: Symbol, target: tuple[int, int], children: list[int]) -> None:
        nonlocal count
        count += 1
        check_limit(count, max_rules, "rules", "max_rules")
        if target not in number:
            check_limit(len(pairs) + 1, max_states, "states", "max_states")
            number[target] = len(pairs)
            pairs.append(target)
        by_symbol[symbol].append((number[target], *children))

    for symbol, rules in first.by_symbol.items():
        for left in () if symbol.rank else rules:
            for right in second.by_symbol.get(symbol, ()):
                add(symbol, (left[0], right[0]), [])
    first_uses, second_uses = _uses(first), _uses(second)
    for newest, (state, other) in enumerate(pairs):
        for symbol, position, left, right in _meetings(first_uses[state], second_uses[other]):
            # A rule is added once: when its newest child arrives, at that child's first position.
            children = [number.get(pair, newest + 1) for pair in zip(left[1:], right[1:])]
            if max(children) == newest and children.index(newest) == position:
                add(symbol, (left[0], right[0]), children)
    final = [i for i, (p, q) in enumerate(pairs) if p in first.final and q in second.final]
    return Rules.of(len(pairs), by_symbol, final), pairs


_Uses = dict[tuple[Symbol, int], list[Rule]]


def _uses(rules: Rules) -> list[_Uses]:
    uses: list[_Uses] = [defaultdict(list) for _ in range(rules.size)]
    for symbol, group in rules.by_symbol.items():
        for rule in group:
            for position, child in enumerate(rule[1:]):
                uses[child][symbol, position].append(rule)
    return uses


def _meetings(first: _Uses, second: _Uses) -> Iterator[tuple[Symbol, int, Rule, Rule]]:
    for (symbol, position), rules in first.items():
        for right in second.get((symbol, position), ()):
            for left in rules:
                yield symbol, position, left, right
