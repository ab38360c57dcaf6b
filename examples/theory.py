"""Theory without a net: test a conjecture, measure a blow-up, and explain a minimal machine."""

from itertools import combinations

import automata
from automata import DFSTA, NFSTA, catalog

ALPHABET = "a/0 b/0 f/2"

# 1. A conjecture: a tree that has both an a and a b has them side by side somewhere, as f(a, b).
both = NFSTA.containing("a", ALPHABET) & NFSTA.containing("b", ALPHABET)
fab, fba = (NFSTA.containing(pattern, ALPHABET) for pattern in ("f(a, b)", "f(b, a)"))
print("Both leaves, so f(a, b)?", automata.subset(both, fab, smallest=True))
print("... or f(b, a)?", automata.subset(both, fab | fba, smallest=True))

# On a domain, other trees do not count: here, those with a height above 1.
low = DFSTA.from_function(
    ALPHABET,
    step=lambda label, heights: min(2, 1 + max(heights, default=-1)),
    output=lambda height: height <= 1,
)
print("... up to height 1?", automata.subset(both, fab | fba, on=low))

# 2. How common are the counterexamples? Counts are exact, at any size.
exceptions = both - (fab | fba)
print("\nSmallest counterexamples:", *exceptions.enumerate(3), sep="\n  ")
for size in 5, 11, 21, 41:
    print(f"{exceptions.count(size):,} of the {both.count(size):,} trees of {size} nodes")
print("A random one:", *exceptions.sample(1, 15, seed=0))

# 3. Nondeterminism is exponentially more succinct.
print("\nThe leftmost node at depth k has the label of the leftmost leaf")
print(" k  NFSTA  minimal DFSTA")
for k in range(1, 9):
    guessing = catalog.grandchild(k)
    print(f"{k:2} {len(guessing.states):6} {len(guessing.minimize().states):14}")

# 4. A proof of minimality: a tree for each state, and a context for each pair of them.
minimal = fab.minimize()
trees = minimal.smallest_trees()
print(f"\nContaining f(a, b) takes {len(trees)} states")
for p, q in combinations(trees, 2):
    context = minimal.separating_context(p, q)
    assert fab.accepts(context(trees[p])) != fab.accepts(context(trees[q]))
    print(f"  {context} tells {trees[p]} from {trees[q]}")

automata.write(minimal, "contains-fab.tmb")
automata.draw(minimal, "contains-fab.svg")
