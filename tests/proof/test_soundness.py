"""Nothing false is proved, and no certificate passes that does not hold."""

from dataclasses import replace
from functools import partial
from math import inf, nextafter
from operator import sub

import pytest
from hypothesis import event, given
from hypothesis import strategies as st

from automata import DFSTA, InputError, LimitError, catalog, equal
from bridge import check_proof, encode, prove
from bridge.proof.certificate import Box
from tests.proof.twins import ACCEPTOR, CLASSIFIER, KINDS, differs, perturbed, proved
from tests.strategies import randoms

STEPS = 3_000_000
automata = st.sampled_from([ACCEPTOR, CLASSIFIER])
kinds = st.sampled_from(KINDS)


def assert_sound(net, automaton, original):
    """Against the prover, and against the checker given the boxes of the `original` pair."""
    proof, is_wrong = prove(net, automaton, max_steps=STEPS), differs(net, automaton)
    event(f"{proof.verdict}; plain search finds {'a' if is_wrong else 'no'} difference")
    if proof:
        assert not is_wrong
        assert check_proof(net, automaton, proof.certificate)
    elif is_wrong or proof.verdict == "refuted":
        borrowed = replace(prove(*original).certificate, network=net.fingerprint)
        assert not check_proof(net, automaton, borrowed)
    return proof


@given(kinds, automata, randoms)
def test_perturbed_weights(kind, automaton, random):
    net = proved(*kind, automaton)
    spread = 10 ** random.uniform(-2, 0.5)
    assert_sound(perturbed(net, spread, random.getrandbits(32)), automaton, (net, automaton))


@given(st.sampled_from(["parity", "contains-fab", "mod-3", "tomita-4"]), randoms)
def test_perturbed_weights_near_the_least_gain(name, random):
    """Here a wrong net is wrong only on deep trees."""
    automaton = catalog.get(name)
    net = encode(automaton, 7.7)
    weakened = perturbed(net.scaled(random.uniform(0.6, 1)), 0.05, random.getrandbits(32))
    assert_sound(weakened, automaton, (net, automaton))


@given(kinds, automata, randoms)
def test_one_changed_rule(kind, automaton, random):
    net, rules = proved(*kind, automaton), sorted(automaton.rules)
    number = random.randrange(len(rules))
    rules[number] = rules[number]._replace(target=(rules[number].target + random.randint(1, 2)) % 3)
    answers = {"outputs": automaton.outputs} if automaton.outputs else {"final": automaton.final}
    changed = DFSTA(rules, **answers)
    assert bool(assert_sound(net, changed, (net, automaton))) == bool(equal(changed, automaton))


def altered(certificate, number, change):
    states = list(certificate.states)
    tree, boxes = states[number]
    states[number] = tree, tuple(change(*box) for box in boxes)
    return replace(certificate, states=tuple(states))


def shrunken(low, high):
    return Box(*(tuple(p + (q - p) * share for p, q in zip(low, high)) for share in (0.3, 0.7)))


def without(point, low, high):
    """The larger part of the box, along its widest side, that leaves out this point."""
    i = max(range(len(low)), key=lambda i: high[i] - low[i])
    low, high = list(low), list(high)
    if point[i] - low[i] < high[i] - point[i]:
        low[i] = nextafter(point[i], inf)
    else:
        high[i] = nextafter(point[i], -inf)
    return Box(tuple(low), tuple(high))


@pytest.mark.parametrize(("cell", "activation"), KINDS)
def test_a_spoiled_certificate_is_rejected(cell, activation):
    net = proved(cell, activation, CLASSIFIER)
    certificate = prove(net, CLASSIFIER).certificate
    whole = Box((-1.0,) * net.size, (1.0,) * net.size)
    for number, (tree, boxes) in enumerate(certificate.states):
        others = certificate.states[:number] + certificate.states[number + 1 :]
        spoiled = [
            replace(certificate, states=others),
            altered(certificate, number, lambda *_: whole),
            altered(certificate, number, partial(without, net.states([tree])[-1].tolist())),
        ]
        # A narrower box is all padding round one point, and its middle would still hold.
        if activation != "threshold" and max(map(sub, boxes[0].high, boxes[0].low)) > 1e-9:
            spoiled.append(altered(certificate, number, shrunken))
        for claim in spoiled:
            assert check_proof(net, CLASSIFIER, claim).verdict == "refuted"
    assert "another net" in check_proof(perturbed(net, 1e-12, 0), CLASSIFIER, certificate).reason


@pytest.mark.parametrize(
    "change",
    [
        lambda low, high: Box(high, low),
        lambda low, high: Box(low[1:], high[1:]),
        lambda low, high: Box(low, (float("inf"),) * len(high)),
        lambda low, high: Box(low, (float("nan"),) * len(high)),
    ],
)
def test_what_is_no_box_is_rejected(change):
    net = encode(ACCEPTOR)
    claim = altered(prove(net, ACCEPTOR).certificate, 0, change)
    assert "a box is empty" in check_proof(net, ACCEPTOR, claim).reason


def test_a_certificate_covers_only_its_own_domain():
    net, small = encode(ACCEPTOR), DFSTA.universal("a/0 g/1")
    certificate = prove(net, ACCEPTOR, on=small).certificate
    assert "certificate's domain" in check_proof(net, ACCEPTOR, certificate).reason
    assert check_proof(net, ACCEPTOR, certificate, on=DFSTA.universal("a/0"))
    assert not check_proof(net, ACCEPTOR, certificate, on=DFSTA.universal(ACCEPTOR.alphabet))
    assert not check_proof(net, ACCEPTOR, replace(certificate, domain=None))


def test_a_certificate_is_for_a_language_and_not_for_its_states_names():
    net = encode(ACCEPTOR)
    certificate = prove(net, ACCEPTOR).certificate
    assert check_proof(net, ACCEPTOR.rename(lambda q: f"s{2 - q}"), certificate)
    assert not check_proof(net, ~ACCEPTOR, certificate)
    assert not check_proof(net, ACCEPTOR, replace(certificate, states=()))
    larger = DFSTA([*ACCEPTOR.rules, ("d", (), 1)], ACCEPTOR.final)
    assert not check_proof(net, larger, certificate)


def test_what_the_checker_refuses():
    net = encode(ACCEPTOR)
    proof = prove(net, ACCEPTOR)
    with pytest.raises(LimitError, match="max_rules"):
        check_proof(net, ACCEPTOR, proof.certificate, max_rules=10)
    for arguments in [
        (net, ACCEPTOR, proof),
        (net, ACCEPTOR, None),
        (ACCEPTOR, ACCEPTOR, proof.certificate),
        (net, "parity", proof.certificate),
    ]:
        with pytest.raises(InputError):
            check_proof(*arguments)
