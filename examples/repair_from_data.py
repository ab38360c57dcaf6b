"""Mend an imperfect automaton from labelled trees: encode it at a low gain, train, and extract."""

import warnings

import automata
import bridge
import neural
from automata import DFSTA, catalog

truth = catalog.get("mod-5")  # sums and products that are 0 modulo 5
samples = truth.labelled_samples(2000, (1, 11), every_rule=True)

# A first draft of the tables, with three slips.
rules = sorted(truth.rules)
for number in 12, 29, 46:
    right = rules[number]
    rules[number] = right._replace(target=truth.states[truth.states.index(right.target) - 1])
    print(f"the draft has {rules[number]}, for {right}")
draft = DFSTA(rules, truth.final)
print("draft against the truth:", automata.equal(draft, truth, smallest=True))

# At a gain that suffices, the units are saturated and pass on little gradient.
with warnings.catch_warnings(action="ignore"):
    net = bridge.encode(draft, 5)
net = neural.train(net, samples, steps=400)
repaired = bridge.extract(net, samples).automaton
print("repaired against the truth:", automata.equal(repaired, truth))

assert not automata.equal(draft, truth)
assert automata.equal(repaired, truth)
