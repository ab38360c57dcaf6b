"""Test accuracy says little about a net. Its automaton, and a proof, say what it computes."""

import automata
import bridge
from automata import catalog

truth = catalog.get("tomita-4")  # words without 000
short = truth.labelled_samples(300, (1, 8))
test = truth.labelled_samples(300, (1, 8), seed=1)

net = bridge.train(short, size=4, activation="tanh")
right = sum(answer == label for answer, label in zip(net.predict(test.forest), test.labels))
print(f"the net is right on {right} of {len(test)} test words")

# First link: is the automaton in the net the one that we wanted?
extraction = bridge.extract(net, short)
print("extracted against the truth:", automata.equal(extraction.automaton, truth, smallest=True))
automata.draw(extraction.automaton, "extracted.svg")

# Second link: does the net follow that automaton on every tree, however deep?
print("net against extracted:", bridge.prove(net, extraction.automaton))

# Hardening gives a new net, for which a proof is easier.
hardened = bridge.harden(net, extraction.automaton, short)
print("hardened net against extracted:", hardened.proof)
assert hardened.proof.verdict == "proved"
