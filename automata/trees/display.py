"""Pictures in notebooks."""

from __future__ import annotations

from typing import Any


class Displayed:
    """Jupyter draws these. This is the one import upward, so it waits until a notebook asks."""

    __slots__ = ()

    def _repr_mimebundle_(self: Any, **_: object) -> dict[str, str]:
        from automata.drawing.notebook import mimebundle

        return mimebundle(self)
