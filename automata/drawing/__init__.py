"""Figures of automata, trees, runs and counterexamples: SVG, PDF, PNG, DOT and LaTeX."""

from automata.drawing.figures import draw, to_graphviz, to_latex

__all__ = ["draw", "to_graphviz", "to_latex"]
