"""The figures of a paper on a learned automaton, and a LaTeX file that includes them.

Run it in an empty folder, and then `pdflatex paper.tex`.
"""

from pathlib import Path

import matplotlib.pyplot as plt

import automata
import bridge
from automata import NFSTA, catalog
from bridge import plots

truth = catalog.get("boolean")
samples = truth.labelled_samples(200, (1, 15))
result = bridge.learn(samples, size=2, restarts=2)
print(result)

# LaTeX fragments take the paper's own fonts. A label written $...$ is maths.
signs = {"and": r"$\land$", "or": r"$\lor$", "not": r"$\lnot$"}
automata.draw(result.automaton, "learned.tex", style="table", labels=signs)
automata.draw(result.automaton.run("and(not(0), or(0, 1))"), "run.tex", labels=signs)
has_and = NFSTA.containing("and(1, *)", ["0/0"])
automata.draw(has_and, "pattern.tex", style="graph", labels={"and": signs["and"]})

# Plots go on axes of your own, so that they compose.
with plt.rc_context(plots.STYLE):
    figure, (left, right) = plt.subplots(1, 2, figsize=(4.7, 2.3), layout="constrained")
    plots.state_space(result.network, samples, result.extraction, minimal=True, ax=left)
    plots.training_curves(result.losses, ax=right)
    figure.savefig("net.pdf")

Path("paper.tex").write_text(
    r"""\documentclass{article}
\usepackage{booktabs, forest, graphicx, tikz}
\begin{document}
\begin{figure}[h] \centering
  \input{learned} \qquad \input{run}
  \caption{The learned automaton, and one of its runs.}
\end{figure}
\begin{figure}[h] \centering
  \includegraphics{net}
  \caption{The net's states with the extracted regions, and its training.}
\end{figure}
\begin{figure}[h] \centering
  \input{pattern}
  \caption{An NFSTA that looks for a conjunction whose first argument is 1.}
\end{figure}
\end{document}
""",
    encoding="utf-8",
)
