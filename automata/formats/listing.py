"""What Timbuk and VTF share: an automaton as a list of rules over states named by text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count

from automata.algorithms.rules import Rule, Rules
from automata.errors import InputError
from automata.machines import NFSTA, Machine
from automata.machines.machine import PICK_ONE_CLASS, as_automaton
from automata.machines.naming import State
from automata.trees import Symbol


class Listing:
    """An automaton while it is read. States are numbered as they are first mentioned."""

    def __init__(self) -> None:
        self.number: dict[str, int] = defaultdict(count().__next__)
        self.final: list[int] = []
        self.declared: set[tuple[str, int]] = set()
        self.rules: dict[tuple[str, int], list[Rule]] = defaultdict(list)

    def automaton(self) -> NFSTA:
        """Where the rules use a name at a rank that is not declared, they alone give its ranks."""
        contradicted = {name for name, _ in self.rules.keys() - self.declared}
        by_symbol: dict[Symbol, list[Rule]] = {
            Symbol(name, rank): [] for name, rank in self.declared if name not in contradicted
        }
        by_symbol |= {Symbol(*symbol): group for symbol, group in self.rules.items()}
        return NFSTA._of(self.number, Rules.of(len(self.number), by_symbol, self.final))


def spell_out(
    machine: Machine, format: str, is_writable: Callable[[str], object], max_rules: int
) -> tuple[list[str], Rules]:
    """A distinct name for each state, and every rule."""
    if machine.is_classifier:
        raise InputError(
            f"{format} cannot hold a classifier; write it as JSON (.json), or {PICK_ONE_CLASS}"
        )
    automaton = as_automaton(machine)
    rules = automaton._as_rules(max_rules, "write it as JSON (.json), which stays compressed")
    return _state_names(automaton.states, is_writable), rules


def _state_names(states: Sequence[State], is_writable: Callable[[str], object]) -> list[str]:
    """A string that the format can hold stays. Any other state gets an unused `q<number>`."""
    kept = {state for state in states if type(state) is str and is_writable(state)}
    spare = (name for number in count(len(states)) if (name := f"q{number}") not in kept)
    return [
        str(state) if state in kept else next(spare) if f"q{number}" in kept else f"q{number}"
        for number, state in enumerate(states)
    ]
