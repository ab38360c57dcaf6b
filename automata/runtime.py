"""Two concessions to CPython's speed: numpy loads late, and the collector can rest."""

from __future__ import annotations

import gc
import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

__all__ = ["collector_paused", "np"]


class _LateNumpy:
    """Importing numpy takes longer than most symbolic commands, and they do not need it."""

    def __getattr__(self, name: str) -> Any:
        value = getattr(importlib.import_module("numpy"), name)
        setattr(self, name, value)
        return value


if TYPE_CHECKING:
    import numpy as np
else:
    np = _LateNumpy()


@contextmanager
def collector_paused() -> Iterator[None]:
    """Building millions of acyclic objects triggers full collections that find nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
