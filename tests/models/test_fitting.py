"""Fitting an automaton to a model's answers, beside a naive count of the votes."""

from itertools import pairwise
from math import inf
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.sparse import eye_array

from automata import DFSTA, Forest, Tree, catalog, equal
from automata.work import Budget, GaveUp
from bridge.extraction.fitting import fitted
from bridge.extraction.flat import FlatTable
from bridge.extraction.subject import NEAR, Exam, Subject
from bridge.extraction.votes import Votes
from tests.models.toys import HAS_B, Exact, Forgetful, trees_up_to
from tests.strategies import random_alphabet, random_dfsta, random_tree, randoms

WORDS = DFSTA.universal(HAS_B.alphabet)


def votes_of(model, trees, alphabet, inner=True, on=None):
    exam = Exam(Subject(model, Forest(trees), alphabet, on, False, None))
    exam.add({NEAR: trees})
    return Votes(exam, inner)


def rounds(start, votes, max_states=100):
    return [start, *fitted(start.minimize(), votes, max_states, Budget(inf))]


def random_case(random):
    alphabet, is_classifier = random_alphabet(random), random.random() < 0.5
    truth, start = (random_dfsta(random, alphabet, classifier=is_classifier) for _ in range(2))
    return alphabet, truth, start.minimize(), [random_tree(random, alphabet, 3) for _ in range(12)]


def answer(automaton, tree):
    return automaton.classify(tree) if automaton.is_classifier else automaton.accepts(tree) or None


def voters(trees):
    inner = [(tree, 0.1) for tree in set(Forest(trees).subtrees) - set(trees)]
    return [(tree, 1) for tree in trees] + inner


def state_of(table, tree):
    row = tuple(state_of(table, child) for child in tree.children)
    return int(table.block(tree.symbol)[row])


def outcomes(table, tree, state):
    """For each place in the tree: its subtree, and the root's state if that place had `state`."""
    yield tree, state
    row = [state_of(table, child) for child in tree.children]
    for place, child in enumerate(tree.children):
        for subtree, reached in outcomes(table, child, state):
            yield subtree, table.block(tree.symbol)[(*row[:place], reached, *row[place + 1 :])]


@settings(max_examples=30)
@given(randoms)
def test_a_flat_table_keeps_its_answers_when_a_state_gets_a_twin(random):
    alphabet, _, automaton, trees = random_case(random)
    table = FlatTable(automaton, alphabet, len(automaton.states) + 3)
    for tree in trees[:2]:
        row = [state_of(table, child) * table.room**i for i, child in enumerate(tree.children)]
        table = table.with_twin(table.starts[tree.symbol] + sum(row))
        assert state_of(table, tree) == table.size - 1 or tree.children
    rebuilt = table.automaton(table.outputs)
    assert len(rebuilt.states) == len(automaton.states)
    assert all(answer(rebuilt, tree) == answer(automaton, tree) for tree in trees)


@settings(max_examples=30)
@given(randoms)
def test_the_gains_are_those_of_changing_one_place_at_a_time(random):
    alphabet, truth, start, trees = random_case(random)
    with patch("bridge.extraction.votes._NODES_OF_A_PART", max(tree.size for tree in trees)):
        votes = votes_of(Exact(truth), trees, alphabet)
    table, forest = FlatTable(start, alphabet, len(start.states) + 2), votes.forest
    starts = np.array([table.starts[tree.symbol] for tree in forest.subtrees])
    states = votes.run(table, starts, Budget(inf))
    assert states.tolist() == [state_of(table, tree) for tree in forest.subtrees]
    naive = np.zeros((forest.node_count, table.size))
    for tree, weight in voters(trees):
        is_right = [output == answer(truth, tree) for output in table.outputs]
        for state in range(table.size):
            for subtree, reached in outcomes(table, tree, state):
                change = is_right[reached] - is_right[state_of(table, tree)]
                naive[forest.subtrees.index(subtree), state] += weight * change
    outputs, alone = votes.subject.codes(table.outputs), eye_array(len(naive), format="csc")
    assert np.allclose(votes.gains(table, outputs, states, alone, Budget(inf)), naive, atol=1e-3)


@settings(max_examples=30)
@given(randoms)
def test_no_round_makes_the_fit_worse(random):
    alphabet, truth, start, trees = random_case(random)
    found, wanted = rounds(start, votes_of(Exact(truth), trees, alphabet)), voters(trees)
    costs = [
        1.5 * len(automaton.states)
        + sum(weight for tree, weight in wanted if answer(automaton, tree) != answer(truth, tree))
        for automaton in found
    ]
    # The sink is free, until it gets an answer or a rule and so becomes a state.
    assert all(later < earlier + 1.5 for earlier, later in pairwise(costs))


@pytest.mark.parametrize("alphabet", ["_/0 a/1 b/1", "a/0 b/0 g/1 f/2"])
@pytest.mark.parametrize("inner", [False, True])
def test_a_wrong_rule_is_corrected(alphabet, inner):
    truth = catalog.random_dfsta(6, alphabet, seed=1)
    rules = sorted(truth.rules)
    rules[5] = rules[5]._replace(target=next(q for q in truth.states if q != rules[5].target))
    damaged, trees = DFSTA(rules, truth.final), trees_up_to(9, DFSTA.universal(alphabet))
    assert not equal(damaged, truth)
    assert equal(rounds(damaged, votes_of(Exact(truth), trees, truth.alphabet, inner))[-1], truth)


@pytest.mark.parametrize("name", ["tomita-7", "contains-fab"])
def test_states_are_added_up_to_the_limit_and_dropped_again(name):
    truth = catalog.get(name).minimize()
    everything = DFSTA.universal(truth.alphabet)
    trees = truth.labelled_samples(1_000, (1, 15)).trees
    votes = votes_of(Exact(truth), trees, truth.alphabet)
    assert equal(rounds(everything, votes)[-1], truth)
    assert max(len(automaton.states) for automaton in rounds(everything, votes, 2)) <= 2
    bloated = (truth - DFSTA.from_trees(truth.sample(3, 21))).minimize()
    assert len(bloated.states) > 10 and equal(rounds(bloated, votes)[-1], truth)


def test_a_subtree_outside_the_domain_has_no_vote():
    ends_in_b = DFSTA.parse("_ -> x; a(x) -> x; a(y) -> x; b(x) -> y; b(y) -> y", final="y")
    trees = trees_up_to(10, ends_in_b)
    sizes = [
        len(rounds(HAS_B, votes_of(Forgetful(1), trees, WORDS.alphabet, on=on))[-1].states)
        for on in (None, ends_in_b)
    ]
    assert sizes == [2, 1]


def test_a_tree_too_large_to_unfold_votes_and_a_table_too_large_is_left_alone():
    truth, tree = catalog.get("parity"), Tree("a")
    for _ in range(200):
        tree = Tree("f", [tree, tree])
    trees = [tree, *trees_up_to(5, DFSTA.universal(truth.alphabet))]
    assert equal(rounds(~truth, votes_of(Exact(truth), trees, truth.alphabet))[-1], truth)
    wide = Tree("f", [Tree("a")] * 100)
    only = DFSTA.from_trees([wide])
    assert len(rounds(only - only, votes_of(Exact(only), [wide], only.alphabet))) == 1


def test_it_gives_up_when_its_steps_are_spent():
    votes = votes_of(Forgetful(3), trees_up_to(9, WORDS), WORDS.alphabet)
    with pytest.raises(GaveUp):
        list(fitted(HAS_B.minimize(), votes, 100, Budget(10_000)))
