"""Minimization, determinization and learning."""

import subprocess

from measuring import answers, peak_megabytes, show, timed

from automata import catalog
from automata.errors import LimitError
from automata.formats import read, read_trees
from automata.learning import lstar
from automata.machines import DFSTA, NFSTA, equal, subset

AUTOMATA_LIB = """
import time
from automata.fa.dfa import DFA
from automata.fa.nfa import NFA
moves = {i: {"a": {i + 1}, "b": {i + 1}} for i in range(1, 16)}
moves |= {0: {"a": {0, 1}, "b": {0}}, 16: {}}
nfa = NFA(
    states=set(moves), input_symbols={"a", "b"}, transitions=moves, initial_state=0,
    final_states={16},
)
start = time.process_time()
dfa = DFA.from_nfa(nfa, minify=True)
print(time.process_time() - start)
assert len(dfa.states) == 2**16
"""


def minimize(options):
    minimal, times = {}, []
    for row in answers(options.corpus, "artmc-sizes"):
        result, seconds = timed(read(options.corpus / "artmc" / f"{row['name']}.tmb").minimize)
        assert len(result.states) == int(row["minimal_states"]), row
        assert result.rule_count == int(row["minimal_rules"]), row
        minimal[row["name"]] = result
        times.append(seconds)
    show(
        f"minimize, {len(times)} ARTMC automata",
        f"{sum(times):.2f} s (slowest {max(times):.2f} s), {peak_megabytes():.0f} MB",
        "20 s, 1 GB",
    )
    rows = answers(options.corpus, "artmc-inclusion")
    right, seconds = timed(
        sum, (subset(minimal[r["a"]], minimal[r["b"]]).holds == int(r["a_subset_b"]) for r in rows)
    )
    show("inclusion between their minimal forms", f"{right} of {len(rows)} right, {seconds:.1f} s")


def forester(options):
    pairs = [pair for pair in answers(options.corpus, "pairs") if pair["set"] == "forester"]
    times = [timed(read(options.corpus / p[side]).minimize)[1] for p in pairs for side in "ab"]
    show(f"minimize, {len(times)} Forester automata", f"{sum(times):.2f} s", "5 s")


def determinize(options):
    result, seconds = timed(read(options.corpus / "artmc" / "A390.tmb").determinize)
    figure = f"{len(result.states):,} states, {seconds:.2f} s, {peak_megabytes():.0f} MB"
    show("determinize A390", figure, "8 s, 1 GB")
    show("its complement", f"{timed(result.complement)[1]:.2f} s", "1 s")


def refusal(options):
    automaton = read(options.corpus / "artmc" / "A670.tmb")

    def attempt():
        try:
            return repr(automaton.determinize())
        except LimitError:
            return "refused"

    outcome, seconds = timed(attempt)
    show("determinize A670", f"{outcome}, {seconds:.1f} s, {peak_megabytes():.0f} MB", "2 GB")


def grammar(options):
    """Phrase labels are states under one symbol name, and part-of-speech tags are leaves."""
    rules, final = set(), set()
    for path in sorted((options.corpus / "gum").glob("*.ptb")):
        forest = read_trees(path)
        final |= {tree.label for tree in forest}
        for node in forest.subtrees:
            if node.children and node.children[0].children:
                rules.add(("phrase", tuple(child.label for child in node.children), node.label))
            elif node.children:
                rules.add((node.label, (), node.label))
    automaton = NFSTA(rules, final)
    result, seconds = timed(automaton.determinize)
    what = f"determinize the rank-{automaton.alphabet.max_rank} GUM grammar"
    show(what, f"{len(result.states):,} states, {seconds:.2f} s", "5 s")


def words(options):
    rules = [("_", (), 0), ("a", (0,), 0), ("b", (0,), 0), ("a", (0,), 1)]
    rules += [(letter, (i,), i + 1) for letter in "ab" for i in range(1, 16)]
    result, seconds = timed(lambda: NFSTA(rules, [16]).determinize().minimize())
    assert len(result.states) == 2**16
    direct = timed(NFSTA(rules, [16]).minimize)[1]
    peer = "not run (see --automata-lib)"
    if options.automata_lib:
        command = [options.automata_lib, "-I", "-c", AUTOMATA_LIB]
        peer = f"{float(subprocess.check_output(command)):.2f} s"
    figure = f"{seconds:.2f} s (minimize alone {direct:.2f} s); automata-lib {peer}"
    show("determinize and minimize, 16th from the end", figure, "faster")
    chain = DFSTA([("a", (), 0), *(("g", (i,), i + 1) for i in range(99_999))], [99_999])
    result, seconds = timed(chain.minimize)
    assert len(result.states) == 100_000
    show("minimize a chain of 100,000 states", f"{seconds:.2f} s", "10 s")


def learning(options):
    truth = catalog.random_dfsta(50)
    result, seconds = timed(lstar, truth)
    assert equal(result.automaton, truth)
    show("L*, 50 states, exact teacher", f"{seconds:.2f} s, {result.queries:,} queries", "10 s")
