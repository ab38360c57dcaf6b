"""What an extraction gives, and how its table becomes machines."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import NamedTuple, Unpack, cast

from automata.errors import InputError
from automata.learning import Learned, Scores
from automata.machines import DFSTA, FRA, Machine, equal
from automata.machines.naming import RuleLike
from automata.trees import Forest, Samples, Tree
from automata.trees.samples import forest_of
from automata.trees.symbols import EMPTY, Alphabet, Symbol
from automata.unranked import stepwise_of
from automata.work import Limits, bounded
from bridge.extraction.comparison import Blame, compared
from bridge.extraction.partition import nearest
from bridge.extraction.quantized import Quantized, tally
from bridge.extraction.subject import Subject
from neural.activations import Array
from neural.models import Model, TreeModel, model_answers, model_states

_NEW_TREES = 2_000


class Rival(NamedTuple):
    """A method's best automaton, and its fidelity on new trees: `near` the given, and `far`.

    A fidelity is `None` if the exam had no such tree.
    """

    method: str
    states: int
    near: float | None
    far: float | None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Extraction(Learned):
    """An `automata.learning.Learned` from a model, with the regions of the model's state space.

    Its `stop_reason` is `equivalent` if no tree was found on which the two differ, and else
    `budget`. That is no proof: for one there are `compare` and `bridge.prove`. Its `source` is
    the method that won. Without clustering, as for a black box, there are no regions.

    Attributes:
        rivals: Where a contest decided, each method's best: its `method`, its `states`, and its
            fidelity on new trees that are `near` the given ones, and `far` from them.
        witness: The smallest known tree on which the automaton and the model differ.
        counterexamples: The trees that L* learned from, in order.
        checked_size: After `refine` has ended as `equivalent`, the size up to which the two agree
            on every tree.
        clusters: The number of clusters that was chosen.
        errors: For each number of clusters that was tried, the answers that it got wrong.
        dont_cares: How the clusters' entries that no tree used were resolved: `reject`, `net` or
            `merge`.

    Example:
        >>> from bridge import encode, extract
        >>> truth = catalog.get("parity")
        >>> print(extract(encode(truth), truth.labelled_samples(40, (1, 5)), method="clusters"))
        an automaton of 2 states, from clusters, stopped as equivalent
        it answers as the model does on 40 of the 40 given trees
        no other tree was tried
    """

    rivals: tuple[Rival, ...] = ()
    witness: Tree | None = None
    counterexamples: tuple[Tree, ...] = ()
    checked_size: int | None = None
    clusters: int | None = None
    errors: Mapping[int, int] = field(default_factory=dict)
    dont_cares: str | None = None
    _subject: Subject
    _observed: Quantized | None = None
    _resolved: Quantized | None = None  # the clusters' table, if the automaton is theirs

    @property
    def model(self) -> Model:
        """The model that the automaton was extracted from."""
        return self._subject.model

    @property
    def domain(self) -> DFSTA:
        """The trees that count, which are those over the automaton's symbols and within `on=`."""
        return self._subject.outer_machine(self._subject.domain)

    @property
    def _ranked(self) -> DFSTA:
        return stepwise_of(self.automaton).minimize() if self._subject.unranked else self.automaton

    @cached_property
    def fra(self) -> FRA | None:
        """An FRA with the automaton's answers and the regions' states, `s0`, `s1` and so on.

        It is `None` if no FRA can express that, as when `f(x)` and `f(x, _)` differ.
        """
        return as_fra(self.unminimized(), self._resolved) or as_fra(self._ranked)

    @cached_property
    def observed(self) -> FRA | None:
        """The clusters' FRA with only the entries that the trees used, as Algorithm 2 leaves it."""
        table = self._observed
        return None if table is None else as_fra(as_dfsta(table, self.automaton.alphabet), table)

    @property
    def _regions(self) -> Quantized:
        if (table := self._resolved or self._observed) is None:
            raise InputError("this extraction clustered no states, and so has no regions")
        return table

    @property
    def centroids(self) -> Array:
        """The centre of each region, as a row."""
        return self._regions.centroids

    @property
    def region_states(self) -> list[str]:
        """The state of `unminimized()` that each region, or else most of its nodes, belongs to.

        Where that automaton has no rule for them, it is `s0`.
        """
        if (table := self._resolved) is not None:
            names = _names(table, self.automaton.alphabet)
            return [names[state] for state in table.state_of.tolist()]
        given, centroids = self._subject.given, self.centroids
        regions = nearest(model_states(cast(TreeModel, self.model), given), centroids)
        votes = tally(regions, self.automaton.run_forest(given) + 1, len(centroids))
        return [f"s{max(counts, key=counts.__getitem__, default=0)}" for counts in votes]

    @property
    def region_outputs(self) -> list[Hashable]:
        """The answer in each region."""
        return [self._regions.outputs[state] for state in self._regions.state_of.tolist()]

    def unminimized(self) -> DFSTA:
        """The automaton over the states of the regions.

        Returns:
            A DFSTA that equals `automaton`, with the states `s0`, `s1` and so on.

        Example:
            >>> from bridge import encode, extract
            >>> extract(encode(catalog.get("parity")), ["f(a, b)", "a"]).unminimized().states
            ('s1', 's2')
        """
        if self._resolved is None:
            return self._ranked.rename(lambda state: f"s{state + 1}")
        return as_dfsta(self._resolved, self.automaton.alphabet)

    def regions(self, states: Array) -> list[int]:
        """The region of each of the model's state vectors.

        Args:
            states: A row for each vector.

        Returns:
            For each, the number of the nearest of the `centroids`.

        Example:
            >>> from bridge import encode, extract
            >>> extraction = extract(encode(catalog.get("parity")), ["f(a, b)", "a"])
            >>> extraction.regions(extraction.centroids)
            [0, 1]
        """
        return [int(region) for region in nearest(states, self.centroids)]

    def fidelity(
        self, trees: Samples | Forest | Iterable[Tree | str] | None = None, *, seed: int = 0
    ) -> Scores:
        """How often the automaton answers as the model does, by the size of the tree.

        Args:
            trees: The trees to compare them on; labels are not used. By default about 2,000 new
                ones are drawn, as for the contest.
            seed: Varies the trees that are drawn.

        Returns:
            `Scores` against the model's answers, whose accuracy is also their `share`.

        Raises:
            InputError: There are no trees.

        Example:
            >>> from bridge import encode, extract
            >>> truth = catalog.get("parity")
            >>> extract(encode(truth), truth.labelled_samples(40, (1, 5))).fidelity().share
            1.0
        """
        subject = self._subject
        if trees is None:
            drawn = subject.drawn(_NEW_TREES, Random(f"fidelity {seed}"), self._ranked)
            # A finite domain may have no new tree.
            used = {*subject.trees, *self.counterexamples}
            new = dict.fromkeys(subject.outer(tree) for group in drawn.values() for tree in group)
            trees = [tree for tree in new if tree not in used] or subject.trees
        if not len(forest := forest_of(trees)):
            raise InputError("there are no trees to compare them on")
        samples = Samples(forest, model_answers(self.model, forest))
        return self.score(samples)

    @bounded
    def compare(
        self, truth: Machine, *, on: Machine | None = None, seed: int = 0, **limits: Unpack[Limits]
    ) -> Blame:
        """Hold the automaton against the truth, and ask the model about the tree where they differ.

        If they do not differ, the model may still be wrong, so `prove` searches it.

        Args:
            truth: What the model should compute.
            on: The trees that count; by default the `on` of the extraction, or else all.
            seed: Varies the search.

        Returns:
            A `Verdict` that holds if both are proved right. Its `wrong` says who is wrong on the
            `witness`: `"model"`, or `"extraction"` alone.

        Raises:
            InputError: Only one of the two is a classifier.

        Example:
            >>> from bridge import encode, extract
            >>> parity = catalog.get("parity")
            >>> print(extract(encode(parity), ["f(a, b)", "a"]).compare(~parity))
            no: the model is wrong, and the extraction too, on a
        """
        subject = self._subject
        on = subject.on if on is None else on
        return compared(self.model, self.automaton, truth, on, subject.outer_max_size, seed)


def _names(quantized: Quantized, alphabet: Alphabet) -> list[str]:
    """Where neither the model nor `_` gives a frontier state, `s0` is kept for a new one."""
    first = int(quantized.frontier is None and EMPTY not in alphabet)
    return [f"s{first + state}" for state in range(quantized.size)]


def as_dfsta(quantized: Quantized, alphabet: Alphabet) -> DFSTA:
    """The table over the ranked alphabet. Its open don't-cares reject."""
    names, frontier = _names(quantized, alphabet), quantized.frontier
    symbols = defaultdict(list)
    for symbol in alphabet:
        symbols[quantized.key(symbol, (0,) * symbol.rank)[0]].append(symbol)
    rules: list[RuleLike] = []
    for (padded, row), target in quantized.table.items():
        for name, rank in symbols[padded]:
            if all(child == frontier for child in row[rank:]):
                rules.append((name, [names[child] for child in row[:rank]], names[target]))
    return DFSTA(
        rules, outputs=dict(zip(names, quantized.outputs)), states=names, alphabet=alphabet
    )


def as_fra(ranked: DFSTA, source: Quantized | None = None) -> FRA | None:
    """One table over the highest rank, with the answers of `ranked`."""
    alphabet, states = ranked.alphabet, list(ranked.states)
    entries: dict[tuple[str, tuple[Hashable, ...]], Hashable] = {}
    if source is not None and source.frontier is not None:
        frontier: Hashable = states[source.frontier]
        for (symbol, row), number in source.table.items():
            if symbol != EMPTY:
                entries[symbol.name, tuple(states[child] for child in row)] = states[number]
    else:
        frontier = min(ranked.targets(EMPTY.name, ()), key=str, default="s0")
        for label, children, target in ranked.rules:
            if Symbol(label, len(children)) != EMPTY:
                padding = (frontier,) * (alphabet.max_rank - len(children))
                entries.setdefault((label, children + padding), target)
    fra = FRA(
        [(label, row, target) for (label, row), target in entries.items()],
        None if ranked.is_classifier else ranked.final,
        frontier=frontier,
        outputs=ranked.outputs,
        states=[frontier, *(state for state in states if state != frontier)],
        alphabet=alphabet,
    )
    return fra if equal(fra, ranked) else None
