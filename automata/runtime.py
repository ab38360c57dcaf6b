"""Living with numpy, which loads late, and with the collector, which can rest."""

from __future__ import annotations

import gc
import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

__all__ = ["collector_paused", "np", "plain_value"]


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


def plain_value(value: Any) -> Any:
    """A numpy scalar as the Python value that it holds. Other values do not load numpy."""
    is_scalar = type(value).__module__ == "numpy" and isinstance(value, np.generic)
    return value.item() if is_scalar else value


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
