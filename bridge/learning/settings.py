"""Which nets to try, in which order. Only the samples and the user's choices decide."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from itertools import cycle, islice

from automata.errors import InputError
from automata.machines import TreeAutomaton
from automata.trees.samples import Samples
from automata.trees.symbols import EMPTY, Alphabet
from neural.architecture import CELLS, Architecture, check_choice
from neural.training import BATCH_SIZE, RATES, checked_rates, feature_count

SMALL = 600  # samples; up to here all go into every step, and restarts are many and short

_FOR_FEW = [
    *[("sigmoid", 4), ("softmax", 2), ("sigmoid", 2), ("sigmoid", 4), ("softmax", 3)],
    *[("sigmoid", 3), ("softmax", 2), ("tanh", 6), ("sigmoid", 6), ("softmax", 4)],
    *[("sigmoid", 4), ("tanh", 8), ("sigmoid", 8), ("softmax", 8), ("tanh", 12), ("sigmoid", 12)],
]
_FOR_MANY = [
    *[("softmax", 4), ("tanh", 8), ("softmax", 12), ("tanh", 12), ("sigmoid", 12), ("softmax", 20)],
    *[("tanh", 16), ("softmax", 32), ("tanh", 12), ("sigmoid", 24), ("softmax", 40), ("tanh", 24)],
]
# The learning rate and the weight decay.
_RATES_FOR_FEW = {"sigmoid": (0.05, 1e-4), "softmax": (0.1, 3e-4), "tanh": (0.01, 1e-3)}
_RATES_FOR_MANY = {"sigmoid": (0.07, 3e-5), "softmax": (0.15, 1e-5), "tanh": (0.02, 1e-3)}
_FEATURES = 100  # for each node: what any attempt may spend
_WEIGHTS = 2_000_000


@dataclass(frozen=True)
class Settings:
    """One net, and how it is trained."""

    cell: str
    activation: str
    size: int
    hidden: int
    steps: int
    rate: float
    decay: float
    batch_size: int

    def __str__(self) -> str:
        return f"{self.cell} net, {self.size} {self.activation} neurons"


@dataclass(frozen=True)
class Choices:
    """The settings that the user fixed; `None` leaves one open."""

    cell: str | None = None
    activation: str | None = None
    size: int | None = None
    hidden: int | None = None
    steps: int | None = None
    rate: float | None = None
    decay: float | None = None
    batch_size: int | None = None

    def __post_init__(self) -> None:
        check_choice("cell", self.cell or CELLS[0], CELLS)
        check_choice("activation", self.activation or "tanh", tuple(RATES))
        checked_rates("tanh", self.rate, self.decay)
        for name, least in ("size", 1), ("hidden", 0), ("steps", 0), ("batch_size", 1):
            if (value := getattr(self, name)) is not None and value < least:
                raise InputError(f"{name} starts at {least}, and cannot be {value}")


def ladder(samples: Samples, choices: Choices, restarts: int | None) -> Iterator[Settings]:
    """Nets of growing size. No activation wins everywhere, so they take turns."""
    few = len(samples) <= SMALL
    nets, cells = _FOR_FEW if few else _FOR_MANY, cycle(_cells(samples))
    for activation, size in islice(cycle(nets), restarts or len(nets)):
        steps = 500 if few else min(1600, 200 * max(size, choices.size or 0))
        size = choices.size or max(size, len(samples.classes))
        activation, cell = choices.activation or activation, choices.cell or next(cells)
        batch_size = choices.batch_size or (len(samples) if few else BATCH_SIZE)
        affordable = _affordable_size(samples, cell, size)
        if choices.size is None and affordable >= min(size, max(2, len(samples.classes))):
            size = affordable
        elif affordable < size and choices.cell is None:
            cell = "first-order"
        rate, decay = (_RATES_FOR_FEW if few else _RATES_FOR_MANY)[activation]
        settings = Settings(cell, activation, size, 0, steps, rate, decay, batch_size)
        fixed = {field.name: getattr(choices, field.name) for field in fields(choices)}
        yield replace(settings, **{name: v for name, v in fixed.items() if v is not None})


def _cells(samples: Samples) -> list[str]:
    """Where `_` and several ranks of one name mark positions, one table can serve all ranks."""
    alphabet = samples.alphabet
    ranks = Counter(symbol.name for symbol in alphabet)
    if EMPTY not in alphabet or max(ranks.values()) == 1:
        return ["high-order"]
    if alphabet.max_rank > 3:
        return ["first-order"] * 5 + ["frontier", "high-order"]
    return ["frontier"] * 3 + ["high-order"]


def _affordable_size(samples: Samples, cell: str, wanted: int) -> int:
    """Products of states grow as size^rank, so at a high rank a net has to be smaller."""
    forest = samples.forest
    for size in range(wanted, 1, -1):
        shape = Architecture(samples.alphabet, samples.classes, size, cell)
        cheap = feature_count(shape, forest) <= max(2 * wanted**2, _FEATURES) * forest.node_count
        if cheap and shape.dense_weight_count <= _WEIGHTS:
            return size
    return 1


def net_alphabet(samples: Samples, cell: str, domain: TreeAutomaton | None) -> Alphabet:
    """A net with a frontier can also answer for the domain's other ranks of a label."""
    alphabet = samples.alphabet
    if domain is None or cell == "high-order":
        return alphabet
    names = {symbol.name for symbol in alphabet}
    more = [s for s in domain.alphabet if s.name in names and s.rank <= alphabet.max_rank]
    return Alphabet([*alphabet, *more])
