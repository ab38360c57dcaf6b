"""The subset construction.

After some children of a symbol, all that matters of the rules that they allow is their *rests*:
the target and the children still to come. A partial is a set of rests. Many rules share one, so
there are far fewer partials than sets of rules: 2 in place of 2^20 for "some child has a b".
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from operator import and_

from automata.algorithms.bitsets import Masks, Targets, bits_of, places_of
from automata.algorithms.exploration import Algebra
from automata.algorithms.rules import Rule, Rules


def subset_algebra(rules: Rules) -> Algebra[int]:
    """Non-empty sets of states, for `explore`."""
    layers = {s: _layers(found, s.rank) for s, found in rules.by_symbol.items() if s.rank and found}
    leaves = {s: bits_of(r[0] for r in group) for s, group in rules.by_symbol.items() if not s.rank}
    slots = [(masks, masks.occurring) for found in layers.values() for masks, _ in found]
    final = bits_of(rules.final)
    return Algebra(
        list(rules.by_symbol),
        start=lambda symbol: leaves.get(symbol, -1),
        keys=lambda states: [masks[states & occurring] for masks, occurring in slots],
        combine=and_,
        finish=lambda symbol: (symbol.rank and layers[symbol][-1][1]) or _nonempty,
        output=lambda states: bool(states & final) or None,
        forget=lambda symbol, position: layers[symbol][position][1],
        without_rules=rules.by_symbol.keys() - layers.keys() - leaves.keys(),
    )


def _nonempty(states: int) -> int | None:
    return states or None


def _layers(group: list[Rule], rank: int) -> list[tuple[Masks, Callable[[int], int] | None]]:
    """For each position, the masks over the rests before it, and the map to the rests after it."""
    layers: list[tuple[Masks, Callable[[int], int] | None]] = []
    after = [rule[0] for rule in group]  # for each rule, the number of its rest
    for position in range(rank, 1, -1):
        before = list(zip(after, [rule[position] for rule in group]))
        rests = sorted(set(before))
        masks = Masks(places_of([child for _, child in rests]))
        layers.append((masks, Targets([rest for rest, _ in rests]).of))
        after = list(map(dict(zip(rests, count())).__getitem__, before))
    # The first child meets all rules, so its masks can be over the rests after it.
    starting_with: dict[int, int] = {}
    for rule, rest in zip(group, after):
        starting_with[rule[1]] = starting_with.get(rule[1], 0) | 1 << rest
    layers.append((Masks(starting_with), None))
    return layers[::-1]
