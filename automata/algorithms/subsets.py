"""The subset construction."""

from __future__ import annotations

from collections.abc import Callable
from operator import and_

from automata.algorithms.bitsets import BitRules
from automata.algorithms.exploration import Algebra
from automata.trees.symbols import Symbol


def subset_algebra(bits: BitRules) -> Algebra[int]:
    """Non-empty sets of states, for `explore`. Keys and partials are masks of rules."""
    symbols = list(bits.rules.by_symbol)
    slots = [(masks, masks.occurring) for symbol in symbols for masks in bits[symbol].masks]

    def finish(symbol: Symbol) -> Callable[[int], int | None]:
        indexed = bits[symbol]
        return indexed.targets.__getitem__ if indexed.rules else lambda mask: None

    return Algebra(
        symbols,
        start=lambda symbol: bits[symbol].all_rules,
        keys=lambda states: [masks[states & occurring] for masks, occurring in slots],
        combine=and_,
        finish=finish,
        output=lambda states: bool(states & bits.final) or None,
    )
