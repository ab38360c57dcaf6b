"""What Jupyter shows for a tree, an automaton, a run or a verdict."""

from __future__ import annotations

from automata.drawing.dot import to_dot
from automata.drawing.figures import Drawable, figure
from automata.drawing.images import svg
from automata.errors import LimitError
from automata.limits import MAX_DRAWN_RULES
from automata.machines import Verdict

_LONGEST_SUMMARY = 500


def mimebundle(thing: Drawable) -> dict[str, str]:
    """A picture and a summary; for what is too large to take in, the summary alone."""
    summary = str(thing) if isinstance(thing, Verdict) else repr(thing)
    if len(summary) > _LONGEST_SUMMARY:
        summary = summary[:_LONGEST_SUMMARY] + "..."
    try:
        picture = svg(to_dot(figure(thing, max_rules=MAX_DRAWN_RULES)).source)
    except LimitError:
        return {"text/plain": f"{summary} (too large to draw here)"}
    return {"text/plain": summary, "image/svg+xml": picture}
