"""Kinds of fault that automata libraries have shipped, each with its right answer."""

import copy
import os
import pickle
import subprocess
import sys

import pytest

from automata import catalog
from automata.errors import LimitError
from automata.machines import DFSTA, NFSTA, equal, subset
from automata.trees import Forest, Tree

both_kinds = pytest.mark.parametrize("kind", [NFSTA, DFSTA])


def build(text, final, kind=NFSTA, **options):
    rules = []
    for rule in text.split():
        left, target = rule.split("->")
        tree = Tree.parse(left)
        rules.append((tree.label, [child.label for child in tree.children], target))
    return kind(rules, final.split(), **options)


def python(code, hash_seed, given=b""):
    environment = os.environ | {"PYTHONHASHSEED": str(hash_seed)}
    return subprocess.check_output([sys.executable, "-c", code], env=environment, input=given)


@both_kinds
@pytest.mark.parametrize(
    ("rules", "final", "states", "trees"),
    [
        ("a->p g(p)->q g(q)->r", "q r", 3, 2),
        ("a->p b->q f(p,q)->r", "r", 3, 1),
        ("a->p g(p)->d g(d)->e f(d,e)->d", "p", 1, 1),
        ("a->p b->q g(p)->r g(q)->r f(p,u)->r", "r", 2, 2),
        ("a->p g(p)->p", "u", 0, 0),
    ],
)
def test_partial_dead_and_unreachable_states(kind, rules, final, states, trees):
    automaton = build(rules, final, kind)
    assert len(automaton.minimize().states) == states
    for form in automaton, automaton.minimize():
        assert form.is_finite() and len(list(form.enumerate())) == trees


def test_minimize_respects_outputs():
    modulo_six = DFSTA.from_function(
        "1/0 add/2", lambda _, below: sum(below or [1]) % 6, lambda value: value % 3
    )
    assert len(modulo_six.minimize().states) == 3


def test_names_are_never_joined():
    result = build("a->p a->q b->p_q g(p)->r", "r").determinize()
    assert result.predict(["g(a)", "g(b)"]) == [True, False]


@both_kinds
def test_states_that_read_alike_stay_apart(kind):
    alike = kind([("a", (), 1), ("b", (), "1")], [1])
    assert len(alike.states) == 2 and alike.minimize().predict(["a", "b"]) == [True, False]
    sink = build("a->sink", "sink", kind, alphabet=["g/1"])
    assert sink.complete().predict(["a", "g(a)"]) == [True, False]
    union = build("a->q0 g(q0)->r", "r", kind) | build("b->q0", "q0", kind)
    assert union.predict(["g(a)", "b", "a", "g(b)"]) == [True, True, False, False]


@both_kinds
def test_a_witness_is_whole_and_has_a_side(kind):
    sides = {
        "first": build("a->p b->q f(p,q)->r", "r", kind),
        "second": build("a->p b->q f(q,p)->r", "r", kind),
    }
    verdict = equal(*sides.values())
    assert verdict.witness.size == 3
    assert [side for side in sides if sides[side].accepts(verdict.witness)] == [verdict.accepted_by]


@both_kinds
def test_alphabets_matter_only_to_the_complement(kind):
    small, large = build("a->p", "p", kind), build("a->p", "p", kind, alphabet=["g/1"])
    assert equal(small, large) and small != large
    assert equal(~small, ~large).accepted_by == "second"


@both_kinds
def test_the_complement_of_a_partial_automaton(kind):
    complement = ~build("a->p", "p", kind, alphabet=["f/2"])
    union = complement | build("c->p", "p", kind)
    assert complement.accepts("f(a, a)")
    assert union.predict(["c", "f(a, a)", "f(a, c)", "a"]) == [True, True, False, False]


def test_output_is_the_same_under_any_hash_seed():
    code = """
from automata import catalog
from automata.machines import NFSTA, equal
source = catalog.random_nfsta(4, seed=3)
automaton = NFSTA(set(source.rules), set(source.final))
for result in automaton.minimize(), automaton.determinize(), automaton.reduce(), ~automaton:
    print(result.states, list(result.rules))
print(equal(automaton, catalog.get("contains-fab")), automaton.sample(3))
"""
    assert len({python(code, seed) for seed in range(10)}) == 1


def test_a_pickle_holds_no_hash():
    start = "import pickle, sys; from automata.trees import Tree; tree = Tree.parse('f(a, b)'); "
    dumped = python(start + "sys.stdout.buffer.write(pickle.dumps({tree: 7}))", 1)
    assert python(start + "print(pickle.load(sys.stdin.buffer)[tree])", 2, dumped).strip() == b"7"


def test_depth_100_000():
    term = "g(" * 100_000 + "a" + ")" * 100_000
    tree = Tree.parse(term)
    copied = pickle.loads(pickle.dumps(tree))
    assert str(tree) == term and tree.height == 100_000
    assert tree == copied == copy.deepcopy(tree) != tree.children[0]
    assert hash(tree) == hash(copied)
    forest = Forest([tree, tree.children[0]])
    for kind in NFSTA, DFSTA:
        even = build("a->p g(p)->q g(q)->p", "p", kind)
        assert even.predict(forest) == [True, False]
    assert even.accepts(tree) and even.run(tree).output


@both_kinds
def test_a_witness_of_depth_20_000(kind):
    rules = [("a", (), 0), *(("g", (i,), i + 1) for i in range(20_000))]
    chain = kind(rules, [20_000])
    assert equal(chain, kind(rules, [])).witness.height == 20_000
    assert len(chain.minimize().states) == 20_001


@both_kinds
@pytest.mark.parametrize("smallest", [False, True])
def test_sharing_is_never_unfolded(kind, smallest):
    doubling = kind([("a", (), 0), *(("f", (i, i), i + 1) for i in range(200))], [200])
    witness = subset(doubling, kind(), smallest=smallest).witness
    assert witness.size == 2**201 - 1 and len(str(witness)) < 4_000
    assert doubling.accepts(str(witness)) and doubling.run(witness).output
    assert list(doubling.enumerate()) == [witness] == [doubling.smallest_tree()]


def test_trees_are_counted_and_not_runs():
    assert build("a->p a->q", "p q").count(1) == 1


def test_counts_are_exact():
    assert DFSTA.universal("a/0 f/2").count(75) == 45950804324621742364
    assert DFSTA.universal("_/0 a/1 b/1 c/1").count(10_001) == 3**10_000


def test_rank_20():
    has_b = NFSTA.containing("b", "a/0 w/20")
    minimal = has_b.minimize()
    assert (len(minimal.states), minimal.rule_count) == (2, 2 + 2**20)
    assert equal(has_b, minimal) and equal(has_b.determinize(), ~~minimal)
    assert (has_b - minimal).is_empty() and (has_b | ~has_b).is_universal()
    assert has_b.count(21) == 2**20 - 1
    assert minimal.predict(has_b.sample(3, 41)) == [True] * 3
    assert (~has_b).predict(["a", "b", f"w({'a, ' * 19}a)"]) == [True, False, True]


def test_10_000_symbols():
    rules = [("a", (), 0), ("a", (), 1)]
    rules += [(f"g{i}", (i % 3,), i % 5) for i in range(10_000)]
    automaton = NFSTA(rules, [4])
    minimal = automaton.minimize()
    assert equal(automaton, minimal) and len(minimal.alphabet) == 10_001
    assert minimal.predict(["g9999(a)", "g9998(a)"]) == [True, False]


@pytest.mark.parametrize(
    ("attempt", "option"),
    [
        (lambda: catalog.grandchild(12).determinize(max_states=100), "max_states"),
        (lambda: catalog.grandchild(12).minimize(max_states=100), "max_states"),
        (lambda: catalog.grandchild(12).determinize(max_rules=100), "max_rules"),
        (lambda: list((~NFSTA([("a", (), 0)], [0], alphabet=["w/30"])).rules), "max_rules"),
        (lambda: NFSTA([("a", (), 0)], alphabet=["w/30"]).complete(), "max_rules"),
        (lambda: catalog.get("parity").count(10**6), "max_steps"),
    ],
)
def test_a_limit_names_the_option_that_raises_it(attempt, option):
    with pytest.raises(LimitError, match=option):
        attempt()
