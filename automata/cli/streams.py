"""How commands take their input and give their results. Only results go to standard output."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Hashable, Mapping, Sequence

from automata.errors import InputError, ParseError
from automata.files import write_atomically
from automata.formats import dumps, read, read_samples
from automata.formats.machine_files import format_to_write
from automata.formats.tree_files import read_trees_or_samples
from automata.limits import MAX_RULES
from automata.machines import Machine, TreeAutomaton
from automata.machines.machine import as_automaton
from automata.trees import Alphabet, Forest, Samples, Tree
from automata.trees.samples import is_acceptance
from automata.trees.terms import quote

_MOST_NAMES = 12


def say(message: str) -> None:
    """A message for the user, on standard error."""
    print(message, file=sys.stderr, flush=True)


def emit(text: str, output: str | None = None) -> None:
    """A result, to the file `output` or else to standard output."""
    if output is None or output == "-":
        # Unbuffered (python -u), a write that a full disk cuts short fails only at the next one.
        print(text[:-1], end=text[-1:], flush=True)
    else:
        write_atomically(output, text)


def report(
    facts: Mapping[str, object], as_json: bool, text: str | None = None, output: str | None = None
) -> None:
    """`facts` as JSON, or else `text`, which by default has a line for each fact."""
    if as_json:
        text = json.dumps(facts, ensure_ascii=False, default=_printed)
    elif text is None:
        width = max(map(len, facts), default=0)
        text = "\n".join(f"{key:{width}}  {_readable(value)}" for key, value in facts.items())
    emit(text and f"{text}\n", output)


def _printed(value: object) -> object:
    return sorted(map(str, value)) if isinstance(value, frozenset) else str(value)


def _readable(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return " ".join(map(str, value)) if isinstance(value, list) else str(value)


def one_standard_input(*paths: str | None) -> None:
    if paths.count("-") > 1:
        raise InputError("only one input can be - (standard input)")


def separate_outputs(outputs: Sequence[str | None], inputs: Sequence[str | None]) -> None:
    """For a command with several outputs, where a slip would overwrite the wrong file."""
    taken = {os.path.realpath(path): "an input" for path in inputs if path and path != "-"}
    for path in outputs:
        if path and path != "-" and (os.path.isfile(path) or not os.path.exists(path)):
            if (real := os.path.realpath(path)) in taken:
                raise InputError(f"{path} is already {taken[real]}; give this output another name")
            taken[real] = "an output"


def read_automaton(path: str, format: str | None = None) -> TreeAutomaton:
    """As `read`, with an FRA as its DFSTA."""
    return as_automaton(read(path, format))


def read_domain(path: str | None) -> TreeAutomaton | None:
    return None if path is None else read_automaton(path)


def output_format(output: str | None, to: str | None = None) -> str | None:
    """The format that `-o` and `--to` ask for. Call it before long work, to fail early."""
    return None if output in (None, "-") and not to else format_to_write(output or "", to)


def emit_automaton(
    machine: Machine, output: str | None, to: str | None = None, max_rules: int = MAX_RULES
) -> None:
    emit(dumps(machine, output_format(output, to), max_rules=max_rules), output)


def given_trees(
    path: str | None,
    terms: Sequence[str] | None,
    classes: Sequence[Hashable],
    format: str | None = None,
) -> Forest | Samples:
    """The trees of a TREES argument, with labels read against `classes`, or those of `-t`."""
    if (path is None) == (not terms):
        raise InputError("give either a file of trees or -t TERM")
    if path is not None:
        given = read_trees_or_samples(path, format, classes=classes)
        if not len(given):
            say(f"warning: {'standard input' if path == '-' else path} has no trees")
        return given
    return Forest(map(parse_term, terms or ()))


def read_training_set(path: str, format: str | None = None) -> Samples:
    """As `read_samples`, but names the classes, since one mistyped label makes a classifier."""
    samples = read_samples(path, format)
    if not is_acceptance(samples.classes):
        say(f"the labels are {len(samples.classes):,} classes: {_some(samples.classes)}")
    return samples


def _some(names: Sequence[object]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(map(str, names[:_MOST_NAMES])) + (f" and {more:,} more" if more > 0 else "")


def parse_term(term: str, option: str = "-t") -> Tree:
    try:
        return Tree.parse(term)
    except ParseError as error:
        error.file = f"the term after {option}"
        raise


def warn_of_unknown_symbols(used: Alphabet, known: Alphabet) -> None:
    if unknown := [f"{quote(name)}/{rank}" for name, rank in used if (name, rank) not in known]:
        say(f"warning: trees with a symbol outside the alphabet are rejected: {_some(unknown)}")


def report_answers(
    answers: Sequence[Hashable], given: Forest | Samples, as_json: bool, output: str | None = None
) -> None:
    """`accept`, `reject` or the class for each tree, and the accuracy where there are labels."""
    facts: dict[str, object] = {"outputs": answers, "accuracy": None}
    if isinstance(given, Samples):
        right = sum(answer == label for answer, label in zip(answers, given.labels))
        facts["accuracy"] = right / len(given)
        # Rounded down, so that only a perfect score reads as 100%.
        percent = 10_000 * right // len(given) / 100
        say(f"accuracy: {percent:.2f}% ({right} of {len(given)})")
    report(facts, as_json, None if as_json else "\n".join(map(answer_text, answers)), output)


def answer_text(answer: Hashable) -> str:
    if answer is None or isinstance(answer, bool):
        return "accept" if answer else "reject"
    return str(answer)
