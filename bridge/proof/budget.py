"""Work is counted, not timed, so that a verdict does not depend on the machine's load."""

from __future__ import annotations

CALL = 2_000
"""The steps that a few calls of numpy cost, however small their arrays. A step is about 20 ns."""


class Exhausted(Exception):
    """A budget ran out. No caller of the library sees it."""


class Budget:
    """Steps left. What a `part` spends is also spent of the whole."""

    def __init__(self, steps: float, whole: Budget | None = None) -> None:
        self.left, self._whole = steps, whole

    def part(self, steps: float) -> Budget:
        return Budget(min(steps, self.left), self)

    def spend(self, steps: float) -> None:
        """Call it before the work, so that no memory is taken for what cannot be afforded."""
        if steps > self.left:
            raise Exhausted
        if self._whole is not None:
            self._whole.spend(steps)
        self.left -= steps
