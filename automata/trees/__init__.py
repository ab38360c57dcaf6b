"""Symbols, trees, and batches of trees."""

from automata.trees.context import Context
from automata.trees.forest import Forest
from automata.trees.samples import Samples
from automata.trees.symbols import EMPTY, UNDERSCORE, Alphabet, Symbol
from automata.trees.tree import Tree

__all__ = ["EMPTY", "UNDERSCORE", "Alphabet", "Context", "Forest", "Samples", "Symbol", "Tree"]
