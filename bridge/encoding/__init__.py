"""From an NFSTA to the weights of a net: Forcada and Carrasco's encoding, with a corrected gain."""
