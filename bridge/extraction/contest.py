"""`extract`: the methods compete on new trees, and the smaller machine wins at equal fidelity."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Unpack

import numpy as np

from automata.errors import InputError, counted, excerpt
from automata.learning.clock import clocked
from automata.learning.scores import percent
from automata.machines import Machine
from automata.machines.verdict import witness_text
from automata.trees import Alphabet, Forest, Samples, Tree
from automata.trees.samples import forest_of
from automata.work import Limits, bounded
from bridge.extraction.clustering import Paper, clustered
from bridge.extraction.result import Extraction, Rival
from bridge.extraction.rivals import Rivals
from bridge.extraction.subject import Subject
from neural.architecture import check_choice
from neural.models import Model, alphabet_of, check_model, has_states
from neural.network import Network

METHODS = "clusters", "lstar", "merging"
_MAX_REFINED_STATES = 400  # hypotheses larger than this cost minutes, and seldom win
_TIME_RAN_OUT = "time ran out; this is the best automaton so far"
_SHARE_TO_CLUSTER = 0.8  # of a timeout, for the plain method; the rest is for making the result


@bounded
def extract(
    model: Model,
    trees: Samples | Forest | Iterable[Tree | str],
    *,
    method: str | None = None,
    on: Machine | None = None,
    unranked: bool = False,
    max_size: int | None = None,
    refine: bool = False,
    seed: int = 0,
    algorithm: int | None = None,
    equivalence: str | None = None,
    dont_cares: str | None = None,
    clusters: int | None = None,
    max_clusters: int | None = None,
    max_refined_states: int = _MAX_REFINED_STATES,
    max_nodes: int | None = None,
    **limits: Unpack[Limits],
) -> Extraction:
    """An automaton that answers as `model` does, on these trees and on others like them.

    Clustering the model's states, L* and state merging compete on new trees, and the smaller
    machine wins at equal fidelity. The options from `algorithm` to `max_clusters` are those of
    Frasconi et al. Giving one leaves their method alone in the field, unless `refine` is set.

    Args:
        model: A `Network`, what `neural.from_torch` gave, or any other `TreeModel`.
        trees: Trees like those that matter, such as the training data. Labels are not used.
        method: Only `clusters`, `lstar` or `merging`. The first runs the model on no new tree.
        on: The trees that count. The model is run on no others, apart from the given ones.
        unranked: Give a `HedgeAutomaton`, for a model whose nodes take any number of children.
        max_size: No new tree has more nodes. For a black box, as the given trees by default.
        refine: Also feed L* the rare trees that the search of `prove` finds, until it finds none.
        seed: Varies the clusters and the new trees.
        algorithm: 1 asks the model for every entry of the table; 2, the default, for those that
            the trees use. The others are the *don't-cares*.
        equivalence: `target`, the default, compares the answers at the roots; `full` at every node.
        dont_cares: They `reject`; or are asked of the `net`; or are asked after a `merge` of the
            states that the trees do not tell apart. `auto`, the default, takes the smaller result.
        clusters: A fixed number of clusters.
        max_clusters: The most clusters to try; by default 100.
        max_refined_states: The most states that L* and fitting may reach.
        max_nodes: About the most nodes in new trees that the model is run on. The default is 12
            million, and less for a model with states of over 128 numbers.
        **limits: At the `timeout`, it stops with the best automaton so far. `max_steps` bounds
            each search of `refine`.

    Returns:
        The automaton, the evidence for it, and the regions of the state space.

    Raises:
        InputError: There are no trees, an option is unknown, or the model breaks the protocol.
        LimitError: A table is too large.

    Example:
        >>> from bridge import encode
        >>> truth = catalog.get("mod-3")
        >>> extraction = extract(encode(truth), truth.sample(5))
        >>> extraction.stop_reason, bool(equal(extraction.automaton, truth))
        ('equivalent', True)
    """
    options = algorithm, equivalence, dont_cares, clusters, max_clusters
    fixed = {name: value for name, value in zip(Paper._fields, options) if value is not None}
    paper = Paper(**fixed).checked()  # type: ignore[arg-type]
    counts = {
        "max_size": max_size,
        "max_refined_states": max_refined_states,
        "max_nodes": max_nodes,
    }
    for name, value in counts.items():
        if value is not None and value < 1:
            raise InputError(f"{name} is 1 or more, not {value}")
    unranked = unranked or (on is not None and on.kind == "hedge")
    methods = _methods(method, bool(fixed), refine, has_states(model) and not unranked)
    with clocked() as clock:
        if not len(forest := forest_of(trees)):
            raise InputError("there are no trees to run the model on")
        is_plain = methods == ["clusters"]
        alphabet = _alphabet(model, forest, on, is_plain)
        check_model(model, forest)
        subject = Subject(model, forest, alphabet, on, unranked, max_size)
        if is_plain:
            found = clustered(subject, paper, seed, clock, _SHARE_TO_CLUSTER)
        else:
            rivals = Rivals(subject, seed, clock, max_nodes)
            found = rivals.compete(methods, paper, max_refined_states, refine)
        return _described(found, subject, clock.has_run_out)


def _methods(method: str | None, is_fixed: bool, refine: bool, can_cluster: bool) -> list[str]:
    check_choice("method", method or METHODS[0], METHODS)
    if is_fixed and method not in (None, "clusters"):
        raise InputError(f"the options of clustering do not apply to the method {method}")
    if (is_fixed or method == "clusters") and not can_cluster:
        raise InputError("clustering needs a model with states, over ranked trees")
    if refine and method not in (None, "lstar"):
        raise InputError(f"refine feeds L*, and so does not go with the method {method}")
    if method is not None or (is_fixed and not refine):
        return [method or "clusters"]
    return list(METHODS if can_cluster else METHODS[1:])


def _alphabet(model: Model, forest: Forest, on: Machine | None, is_plain: bool) -> Alphabet:
    """New trees also have the symbols that the model says it reads, or that the domain has."""
    known = alphabet_of(model)
    for symbol in () if known is None else forest.alphabet - known:
        raise InputError(f"the trees use {excerpt(str(symbol))}, which the net's alphabet lacks")
    if isinstance(model, Network):
        return model.alphabet
    if is_plain:
        return forest.alphabet
    if on is not None:
        known = on.alphabet if known is None else Alphabet(known & on.alphabet)
    return Alphabet([*forest.alphabet, *(known or ())])


def _described(found: Extraction, subject: Subject, is_late: bool) -> Extraction:
    """In the caller's terms, and with the account of the trees that the two were compared on."""
    ours = subject.codes(found.automaton.predict(subject.given))
    is_counted = np.array(subject.on is None or subject.domain.predict(subject.given))
    wrong = np.flatnonzero((ours != subject.codes(subject.given_answers)) & is_counted).tolist()
    reason = "budget" if wrong else found.stop_reason
    witness = found.witness or min(
        (subject.trees[i] for i in wrong), key=lambda tree: tree.size, default=None
    )
    total = len(ours) if subject.on is None else int(is_counted.sum())
    notes = [f"it answers as the model does on {total - len(wrong):,} of the {total:,} given trees"]
    notes += map(_account, found.rivals)
    if witness is not None:
        notes.append(f"they still differ on {witness_text(witness)}")
        if is_late:
            notes.append(_TIME_RAN_OUT)
    elif found.checked_size is not None:
        checked = f"they agree on every tree of up to {found.checked_size:,} nodes"
        notes.append(f"{checked}, and a search of larger ones found no difference")
    elif reason == "budget":
        notes.append(_TIME_RAN_OUT)
    elif subject.queries:
        notes.append("no new tree was found on which they differ")
    else:
        notes.append("no other tree was tried")
    automaton = subject.outer_machine(subject.of_its_kind(found.automaton))
    size = counted(len(automaton.states), "state")
    return replace(
        found,
        automaton=automaton,
        stop_reason=reason,
        explanation=f"an automaton of {size}, from {found.source}, stopped as {reason}",
        queries=subject.queries,
        suspects=tuple(wrong),
        notes=tuple(notes),
        witness=witness,
        _given=subject.trees,
    )


def _account(rival: Rival) -> str:
    kinds = (rival.near, "like the given ones"), (rival.far, "unlike the given ones")
    shares = [f"{percent(share)} of new trees {kind}" for share, kind in kinds if share is not None]
    fidelity = f", faithful on {', and on '.join(shares)}" if shares else ""
    return f"{rival.method}: {counted(rival.states, 'state')}{fidelity}"
