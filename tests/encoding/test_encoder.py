"""Encoded nets against the automata that they encode."""

import math
from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import automata
import neural
from automata import DFSTA, NFSTA, Forest, InputError, LimitError, Tree, catalog, equal
from bridge import active_states, encode, extract, gain, tight_gain
from bridge.encoding import weights
from neural import Network
from tests import strategies
from tests.encoding import paper
from tests.strategies import random_alphabet, random_tree, randoms


def ambiguous(random):
    """Most tuples lead to most states, and yet one constant leads to none."""
    alphabet, states = (
        random_alphabet(random) | automata.Alphabet("z/0"),
        range(random.randint(1, 4)),
    )
    density = random.choice([0.5, 0.9, 1.0])
    rules = [
        (name, row, target)
        for name, rank in alphabet
        for target, *row in product(states, repeat=rank + 1)
        if name != "z" and random.random() < density
    ]
    return NFSTA(rules, states[: random.randint(1, 4)], states=states, alphabet=alphabet)


machines = strategies.nfstas() | strategies.dfstas() | randoms.map(ambiguous)


def deep_tree(random, alphabet, height=60):
    """Small random siblings along one long path, on which errors can add up."""
    tree, inner = random_tree(random, alphabet, 1), [s for s in alphabet if s.rank]
    for name, rank in random.choices(inner, k=height) if inner else ():
        children = [random_tree(random, alphabet, random.randint(0, 1)) for _ in range(rank - 1)]
        children.insert(random.randrange(rank), tree)
        tree = Tree(name, children)
    return tree


@pytest.mark.filterwarnings("ignore:the gain")
@given(machines, randoms, st.sampled_from([0.5, 3.0, 20.0]), st.booleans())
def test_the_net_computes_the_papers_equations(automaton, random, value, sparse):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(weights, "_DENSE_UP_TO", 0 if sparse else math.inf)
        net = weights.Encoding(automaton).network(value)
    tree = random_tree(random, automaton.alphabet, 3)
    expected, forest = paper.units(automaton, tree, value), Forest([tree])
    state = net.states(forest)[forest.roots]
    assert state[0].tolist() == pytest.approx(list(expected.values()))
    score = value * (sum(expected[q] for q in automaton.final) - 0.5)
    assert net.scores(state).item() == pytest.approx(score)


@pytest.mark.parametrize("kind", ["threshold", "sound", "tight"])
@given(machines, randoms)
def test_the_active_states_are_the_automatons_at_every_node(kind, automaton, random):
    net = encode(automaton, kind)
    assert net.size == len(automaton.states)
    small = random_tree(random, automaton.alphabet, 3)
    assert active_states(net, automaton, small)[small] == paper.active(automaton, small)
    for tree in small, *(deep_tree(random, automaton.alphabet) for _ in range(3)):
        ours, theirs = active_states(net, automaton, tree), automaton.run(tree)
        assert (dict(ours), ours.output) == (dict(theirs), theirs.output)


@settings(max_examples=20)
@given(machines, randoms)
def test_no_unit_lies_between_the_thresholds(automaton, random):
    sound, tight = gain(len(automaton.states), automaton.alphabet.max_rank), tight_gain(automaton)
    assert tight.gain <= sound.gain
    trees = [deep_tree(random, automaton.alphabet) for _ in range(3)]
    for found in sound, tight:
        values = encode(automaton, found).states(trees)
        assert ((values <= found.low) | (values >= found.high)).all()


@given(strategies.classifiers(), randoms)
def test_a_classifier_is_encoded_if_every_tree_has_a_class(classifier, random):
    trees = [random_tree(random, classifier.alphabet) for _ in range(20)]
    classified = DFSTA(classifier.rules, classifier.final, alphabet=classifier.alphabet)
    if classified.is_universal():
        assert encode(classifier).predict(trees) == classifier.predict(trees)
    else:
        with pytest.raises(InputError, match="accepting"):
            encode(classifier)


@given(strategies.fras(), randoms)
def test_an_fra_is_encoded_as_its_dfsta(fra, random):
    trees = [random_tree(random, fra.alphabet, 3) for _ in range(10)]
    assert encode(fra).predict(trees) == fra.predict(trees)


@pytest.mark.parametrize("name", ["contains-fab", "boolean", "tomita-4", "grandchild-1"])
@pytest.mark.parametrize("kind", ["threshold", "sound"])
def test_an_encoded_net_extracts_to_an_equal_automaton(name, kind):
    automaton = catalog.get(name)
    samples = automaton.labelled_samples(400, every_rule=True)
    assert equal(extract(encode(automaton, kind), samples, equivalence="full").automaton, automaton)


def test_training_repairs_a_wrong_rule():
    truth = catalog.get("parity")
    rules = [r._replace(target="odd") if r.children == ("odd", "odd") else r for r in truth.rules]
    flawed = DFSTA(rules, truth.final)
    assert not equal(flawed, truth)
    with pytest.warns(UserWarning, match="not shown to suffice"):
        net = encode(flawed, 3)
    samples = truth.labelled_samples(200, (1, 9))
    assert equal(extract(neural.train(net, samples, steps=200), samples).automaton, truth)


@pytest.mark.parametrize("kind", ["threshold", "sound", "tight", "published"])
@pytest.mark.parametrize("alphabet", ["", "f/2", "a/0 f/2"])
def test_an_empty_automaton_rejects_everything(kind, alphabet, tmp_path):
    empty = NFSTA([], [], alphabet=alphabet)
    encode(empty, kind).save(tmp_path / "net.npz")
    net = Network.load(tmp_path / "net.npz")
    assert net.predict(["a", "f(a, a)"]) == [False, False]
    assert set(active_states(net, empty, "f(a, a)").values()) == {frozenset()}


@pytest.mark.parametrize("value", [0, -1, -math.inf, math.nan, 1e300, "high", "", None, [7]])
def test_what_is_no_gain_is_refused(value):
    with pytest.raises(InputError, match="a gain is"):
        encode(catalog.get("parity"), value)


@pytest.mark.filterwarnings("error")
def test_a_low_gain_warns_unless_it_is_shown_to_suffice():
    automaton = catalog.get("contains-fab")
    assert encode(automaton, 8) == encode(automaton, np.float32(8))
    with pytest.warns(UserWarning, match=r"the sound gain is 12\.604"):
        encode(automaton, 5)


@pytest.mark.parametrize("kind", ["threshold", "sound"])
def test_an_unknown_symbol_rejects(kind):
    everything = DFSTA.universal("a/0 f/2")
    net = encode(everything, kind)
    assert net.predict(["f(a, a)", "c", "f(a, c)", "f(a)"]) == [True, False, False, False]
    assert dict(active_states(net, everything, "f(a, c)")) == dict(everything.run("f(a, c)"))


def test_limits_and_mismatches():
    parity = catalog.get("parity")
    with pytest.raises(LimitError, match="max_rules"):
        encode(catalog.get("mod-5"), max_rules=10)
    with pytest.raises(InputError, match="does not encode"):
        active_states(encode(catalog.get("contains-fab")), parity, "a")
    with pytest.raises(InputError, match="expected an automaton"):
        encode("parity")


def test_the_largest_corpus_automaton(corpus):
    [path] = (corpus / "artmc").glob("A2003*")
    automaton = automata.read(path)
    net = encode(automaton)
    assert net.size == 2003
    assert net.parameter_count < 2 * automaton.rule_count
    tree, random = automaton.smallest_tree(), Random(0)
    trees = [tree, *tree.subtrees(), *(random_tree(random, automaton.alphabet) for _ in range(20))]
    assert net.predict(trees) == automaton.predict(trees)
    assert dict(active_states(net, automaton, tree)) == dict(automaton.run(tree))
