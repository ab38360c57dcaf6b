"""A net needs a neuron for each state of an NFSTA, where a DFSTA can need exponentially more.

The language is Forcada and Carrasco's: binary trees whose leftmost node at depth k has the label
of the leftmost leaf.
"""

import bridge
from automata import catalog

print("k  neurons  minimal DFSTA states")
for k in range(1, 7):
    language = catalog.get(f"grandchild-{k}")
    net, minimal = bridge.encode(language), language.minimize()
    print(f"{k}  {net.size:7}  {len(minimal.states):20}")

    samples = language.labelled_samples(200, (2 * k + 1, 41))
    assert net.predict(samples.forest) == minimal.predict(samples.forest)
    assert (net.size, len(minimal.states)) == (k + 4, 2 ** (k + 2))
