"""Known languages, as ground truths for learners and as examples.

>>> get("parity").accepts("f(a, b)")
True
"""

from automata.catalog.families import grandchild, random_dfsta, random_nfsta
from automata.catalog.index import describe, domain, get, names

__all__ = ["describe", "domain", "get", "grandchild", "names", "random_dfsta", "random_nfsta"]
