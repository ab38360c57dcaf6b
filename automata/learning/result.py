"""What a learner gives back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

from automata.machines import DFSTA

StopReason: TypeAlias = Literal[
    "exact", "tests passed", "consistent", "one class", "contradictions", "tolerance", "budget"
]


@dataclass(frozen=True)
class Learned:
    """A minimal automaton, and why the learner stopped: as a keyword, and as a sentence.

    `queries` counts L*'s calls of the function. `suspects` has the indexes of the samples that
    an inferred automaton contradicts.
    """

    automaton: DFSTA
    stop_reason: StopReason
    explanation: str
    queries: int = 0
    suspects: tuple[int, ...] = ()

    @property
    def exhausted(self) -> bool:
        """Whether a budget ran out, so that the automaton is only the best so far."""
        return self.stop_reason == "budget"

    def __str__(self) -> str:
        return self.explanation
