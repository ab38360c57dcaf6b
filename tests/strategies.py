"""Hypothesis strategies for small alphabets, trees and machines, at ranks 0 to 3.

Each machine grows from one drawn seed. Drawing rule by rule would shrink better, but it is ten
times slower and gives mostly empty languages.
"""

from itertools import product
from random import Random

from hypothesis import strategies as st

from automata.machines import DFSTA, FRA, NFSTA
from automata.trees import Alphabet, Tree

SYMBOLS = Alphabet("a/0 b/0 c/0 f/1 g/1 f/2 h/2 t/3")
CLASSES = ("x", "y", "z")

randoms = st.integers(0, 2**32).map(Random)


def random_alphabet(random):
    """At least one constant, and one name may occur at two ranks."""
    constants = [symbol for symbol in SYMBOLS if not symbol.rank]
    others = [symbol for symbol in SYMBOLS if symbol.rank]
    return Alphabet(
        random.sample(constants, random.choice([1, 2, 2, 3]))
        + random.sample(others, random.choice([0, 1, 1, 2, 2, 2, 3, 3]))
    )


def random_tree(random, alphabet=SYMBOLS, height=4):
    name, rank = random.choice([symbol for symbol in alphabet if height or not symbol.rank])
    return Tree(name, [random_tree(random, alphabet, height - 1) for _ in range(rank)])


def _parts(random, alphabet, max_states):
    alphabet = random_alphabet(random) if alphabet is None else Alphabet(alphabet)
    size = max(random.randint(1, max_states), random.randint(1, max_states))
    states = [f"q{i}" for i in range(size)]
    entries = [(name, row) for name, rank in alphabet for row in product(states, repeat=rank)]
    final = random.sample(states, random.randint(random.random() < 0.95, max(1, size - 1)))
    return alphabet, states, entries, final


def random_nfsta(random, alphabet=None, max_states=4):
    alphabet, states, entries, final = _parts(random, alphabet, max_states)
    density = random.choice([0.4, 0.7, 1.0])
    rules = [
        (name, row, target)
        for name, row in entries
        for target in states
        if random.random() < (density if row else 1.3) / len(states) / max(1, len(row) - 1)
    ]
    return NFSTA(rules, final, states=states, alphabet=alphabet)


def random_dfsta(random, alphabet=None, max_states=4, classifier=False):
    """Partial or complete; one in four is completed by a default target."""
    alphabet, states, entries, final = _parts(random, alphabet, max_states)
    density = random.choice([0.3, 0.6, 0.9, 1.0])
    rules = [
        (name, row, random.choice(states))
        for name, row in entries
        if random.random() < (density if row else 0.9)
    ]
    if classifier:
        outputs = {state: random.choice(CLASSES) for state in [states[0], *final]}
        automaton = DFSTA(rules, outputs=outputs, states=states, alphabet=alphabet)
    else:
        automaton = DFSTA(rules, final, states=states, alphabet=alphabet)
    if random.random() < 0.25:
        return automaton.complete() if classifier else automaton.complement()
    return automaton


def random_fra(random, max_states=3):
    outdegree = random.randint(1, 3)
    _, states, entries, final = _parts(random, {"a": outdegree, "b": outdegree}, max_states)
    rules = [(name, row, random.choice(states)) for name, row in entries if random.random() < 0.8]
    return FRA(rules, final, frontier=states[0], states=states)


def alphabets():
    return randoms.map(random_alphabet)


def trees(alphabet=SYMBOLS, height=4):
    return randoms.map(lambda random: random_tree(random, Alphabet(alphabet), height))


def nfstas(alphabet=None, max_states=4):
    return randoms.map(lambda random: random_nfsta(random, alphabet, max_states))


def dfstas(alphabet=None, max_states=4):
    return randoms.map(lambda random: random_dfsta(random, alphabet, max_states))


def classifiers(alphabet=None, max_states=4):
    return randoms.map(lambda random: random_dfsta(random, alphabet, max_states, classifier=True))


def fras(max_states=3):
    return randoms.map(lambda random: random_fra(random, max_states))


def acceptors(alphabet=None, max_states=4):
    return nfstas(alphabet, max_states) | dfstas(alphabet, max_states)


@st.composite
def several(draw, *kinds, max_states=3):
    """One machine of each kind: mostly over one alphabet, sometimes each over its own."""
    random = draw(randoms)
    alphabet = random_alphabet(random) if random.random() < 0.7 else None
    return tuple(draw(kind(alphabet, max_states)) for kind in kinds)
