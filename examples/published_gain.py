"""Forcada and Carrasco's Table 1 is too low above rank 1. docs/encoding.md says why."""

import warnings
from itertools import product

import bridge
from automata import NFSTA, Tree

# "No b": `a` activates both states, `b` neither, and `f` has every rule.
rules = [("a", (), q) for q in "pq"] + [("f", (x, y), q) for x, y, q in product("pq", repeat=3)]
no_b = NFSTA(rules, final={"p"}, alphabet="b/0")

with warnings.catch_warnings(action="ignore"):  # `encode` warns of this gain, and rightly
    published = bridge.encode(no_b, 7.38)  # Table 1, at 2 states and rank 2
sound = bridge.encode(no_b)

trees = [Tree("b")]
for _ in range(10_000):
    trees.append(Tree("f", [Tree("a"), trees[-1]]))

print(f"{'the unit of p, which should be off':<36}H = 7.38  H = {bridge.gain(2, 2).gain}")
for tree in trees[:6]:
    ours, theirs = (net.states([tree])[-1, 0] for net in (sound, published))
    print(f"{tree!s:<36}{theirs:8.4f}{ours:11.4f}")

assert published.accepts(trees[4]) and not no_b.accepts(trees[4])
assert not any(sound.predict(trees))

# The prover finds such a tree by itself, and shows that the sound gain has none.
refutation, proof = bridge.prove(published, no_b), bridge.prove(sound, no_b)
print(f"published gain: {refutation}\nsound gain: {proof}")
assert (refutation.verdict, proof.verdict) == ("refuted", "proved")
