"""Tomita's seven languages of words over 0 and 1. The word `0 1` is the tree `1(0(_))`."""

from __future__ import annotations

from typing import NamedTuple

from automata.machines import DFSTA
from automata.machines.naming import RuleLike
from automata.trees import EMPTY


class WordLanguage(NamedTuple):
    description: str
    successors: list[tuple[int, int]]  # for each state, from the start: on 0 and on 1
    final: list[int]

    def automaton(self) -> DFSTA:
        rules: list[RuleLike] = [
            (letter, (f"q{state}",), f"q{target}")
            for state, targets in enumerate(self.successors)
            for letter, target in zip("01", targets)
        ]
        return DFSTA([(EMPTY.name, (), "q0"), *rules], [f"q{state}" for state in self.final])


LANGUAGES = [
    WordLanguage("the words 1*", [(1, 0), (1, 1)], [0]),
    WordLanguage("the words (10)*", [(2, 1), (0, 2), (2, 2)], [0]),
    WordLanguage(
        "words with no odd run of 0s anywhere after an odd run of 1s",
        [(0, 1), (2, 0), (3, 4), (2, 3), (4, 4)],
        [0, 1, 3],
    ),
    WordLanguage("words without 000", [(1, 0), (2, 0), (3, 0), (3, 3)], [0, 1, 2]),
    WordLanguage("words with even numbers of 0s and of 1s", [(1, 2), (0, 3), (3, 0), (2, 1)], [0]),
    WordLanguage("words with as many 0s as 1s, modulo 3", [(1, 2), (2, 0), (0, 1)], [0]),
    WordLanguage("the words 0*1*0*1*", [(0, 1), (2, 1), (2, 3), (4, 3), (4, 4)], [0, 1, 2, 3]),
]
