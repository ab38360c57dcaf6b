"""Timbuk: the sections `Ops`, `Automaton`, `States`, `Final States` and `Transitions`."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from automata.errors import InputError, ParseError, excerpt
from automata.formats.listing import Listing, spell_out
from automata.formats.text import RANK, error_at, expected
from automata.limits import MAX_RULES
from automata.machines import NFSTA, Machine
from automata.trees import UNDERSCORE, Symbol

_NAME = r"(?:[^\s(),-]++|-(?!>))++"
_IS_NAME = re.compile(_NAME).fullmatch
_RULE = re.compile(rf"\s*+({_NAME})\s*+(?:\(([^()]*+)\)\s*+)?->\s*+({_NAME})")
_DECLARATION = re.compile(rf"(\S+?)(?:\s*+:\s*+({RANK}))?(?!\S)")
_TITLE = re.compile(r"\s*.*\s*")
_RANK_SUFFIX = re.compile(rf":{RANK}$")
_COMMENT = re.compile(r"\(\*(?<!\S..).*?(\*\)|\Z)", re.DOTALL)
_FOREIGN_COMMENTS = ("#", "%", "//")
_DATA_UNDERSCORE = '"_"'

# `states` and `final` are likely names, so another letter case counts only where a line starts.
_OWN = r"Ops|Automaton|Final[^\S\n]+States|States|Transitions"
_OTHER = "Vars|TRS|Set|Patterns|Equations"  # the Timbuk tool's rewriting input, which we skip
_HEADING = re.compile(
    rf"(?:^[^\S\n]*+(?:(?i:{_OWN})|(?P<other>{_OTHER}))|(?<!\S)(?:{_OWN}))(?!\S)(?![ \t]*:)",
    re.MULTILINE,
)


def load(text: str) -> NFSTA:
    return _Reader(_without_comments(text)).read()


def _without_comments(text: str) -> str:
    def blank(comment: re.Match[str]) -> str:
        if not comment[1]:
            raise error_at(text, comment.start(), "expected *) to close this comment")
        return re.sub(".", " ", comment[0])

    return _COMMENT.sub(blank, text)


class _Reader:
    def __init__(self, text: str) -> None:
        self._text, self._listing = text, Listing()
        self._declared_states: set[str] = set()
        self._listed_states: set[str] = set()  # under `States` itself
        self._unranked: dict[str, int] = {}  # names in Ops without a rank, and their offsets
        self._bare: list[tuple[str, int]] = []  # `x -> q`: a constant's rule or an epsilon rule

    def read(self) -> NFSTA:
        text, position = self._text, 0
        seen: set[str] = set()
        heading = _HEADING.search(text)
        if not heading or text[: heading.start()].strip():
            raise expected(text, 0, "a Timbuk automaton, which starts with 'Ops'")
        while heading:
            section, position = " ".join(heading[0].split()).title(), heading.end()
            if section in seen and not heading["other"]:
                reason = f"a second '{section}' section; only one automaton in a file is supported"
                raise error_at(text, position - len(heading[0].lstrip()), reason)
            seen.add(section)
            if section == "Transitions":
                position = self._rules(position)
            heading = self._next_heading(position, section.endswith("States"))
            self._section(section, position, heading.start() if heading else len(text))
        for section in "Final States", "Transitions":
            if section not in seen:
                raise expected(text, len(text), f"a '{section}' section")
        self._bare_rules()
        self._refuse_slips()
        for name, _ in self._listing.rules:
            self._unranked.pop(name, None)
        if self._unranked:
            raise expected(text, min(self._unranked.values()), "a symbol and its rank, as f:2")
        return self._listing.automaton()

    def _next_heading(self, position: int, among_states: bool) -> re.Match[str] | None:
        headings = _HEADING.finditer(self._text, position)
        return next((h for h in headings if not (among_states and h["other"])), None)

    def _section(self, section: str, start: int, stop: int) -> None:
        text, listing = self._text, self._listing
        if section == "Ops":
            for found in self._declarations(start, stop, "a symbol and its rank, as f:2"):
                if found[2]:
                    listing.declared.add((_symbol_name(found[1]), int(found[2])))
                else:
                    self._unranked.setdefault(found[1], found.start())
        elif section.endswith("States"):
            names = [found[1] for found in self._declarations(start, stop, "a state")]
            self._declared_states.update(names)
            numbers = [listing.number[name] for name in names]
            if section == "Final States":
                listing.final = numbers
            else:
                self._listed_states.update(names)
        elif section == "Automaton":
            if (arrow := text.find("->", start, stop)) >= 0:
                raise error_at(text, arrow, "expected 'Transitions' before the first rule")
            if (name := _TITLE.match(text, start, stop)) and name.end() < stop:
                raise expected(text, name.end(), "'States'")
        elif section == "Transitions" and text[start:stop].strip():
            raise self._broken_rule(start)

    def _declarations(self, start: int, stop: int, wanted: str) -> Iterator[re.Match[str]]:
        for found in _DECLARATION.finditer(self._text, start, stop):
            if "->" in found[0]:
                reason = "expected 'Transitions' before the first rule"
                raise error_at(self._text, found.start(), reason)
            if found[0] in _FOREIGN_COMMENTS:
                raise error_at(self._text, found.start(), "Timbuk's comments are (* like this *)")
            if not _IS_NAME(found[1]):
                raise expected(self._text, found.start(), f"{wanted}, then a space")
            yield found

    def _rules(self, position: int) -> int:
        """Read rules for as long as they go on, and say where they end."""
        text, rules = self._text, self._listing.rules
        state = _StateNumbers(self._listing).__getitem__
        try:
            while found := _RULE.match(text, position):
                name, children, target = found.groups()
                if children is None:
                    self._bare.append((name, state(target)))
                elif not children or children.isspace():
                    rules[_symbol_name(name), 0].append((state(target),))
                else:
                    below = tuple(map(state, children.split(",")))
                    rules[name, len(below)].append((state(target), *below))
                position = found.end()
        except KeyError:
            raise self._broken_rule(position) from None
        return position

    def _broken_rule(self, position: int) -> ParseError:
        """Walk through a rule that did not match, to the place where it goes wrong."""
        tokens = re.compile(rf"{_NAME}|->|\S|\Z").finditer(self._text, position)

        def take(wanted: str, *marks: str) -> str:
            token = next(tokens)
            if token[0] in marks if marks else _is_state(token[0]):
                return token[0]
            raise expected(self._text, token.start(), wanted)

        try:
            if take("a rule, as f(p, q) -> r") in _FOREIGN_COMMENTS:
                return expected(self._text, position, "a rule, or a comment (* like this *)")
            if take("'(' or '->'", "(", "->") == "(":
                if empty := re.compile(rf"\s*{_NAME}\s*\(\s*\)").match(self._text, position):
                    position = empty.end()
                    next(tokens)
                else:
                    while take("a state") and take("',' or ')'", ",", ")") == ",":
                        pass
                take("'->'", "->")
            take("a state")
        except ParseError as error:
            return error
        return expected(self._text, position, "a rule, as f(p, q) -> r")

    def _refuse_slips(self) -> None:
        """`q;`, `{q}` and `#f` are legal, but undeclared and beside `q` or `f` they are slips."""
        listing = self._listing
        declared = {name for name, _ in listing.declared}
        symbols = declared | {name for name, _ in listing.rules}
        for names, listed, marks, section in (
            (listing.number.keys(), self._listed_states, "{};.", "States"),
            (symbols, declared, "#%/", "Ops"),
        ):
            for name in sorted(name for name in names - listed if name.strip(marks) != name):
                if (meant := name.strip(marks)) in names:
                    raise error_at(
                        self._text,
                        self._text.find(name),
                        f"{excerpt(name)} would be another name than {excerpt(meant)}; if it is, "
                        f"declare it in {section}. Timbuk has no ; or braces, and (* comments *)",
                    )

    def _bare_rules(self) -> None:
        listing = self._listing
        successors = defaultdict(list)
        for name, target in self._bare:
            if name in self._declared_states and (name, 0) not in listing.declared:
                successors[listing.number[name]].append(target)
            else:
                listing.rules[_symbol_name(name), 0].append((target,))
        if successors and all(rank for _, rank in listing.rules):
            name = self._bare[0][0]
            raise ParseError(
                f"{excerpt(name)} is a state, so no rule is left for a constant; "
                f"if it is also a constant, declare {name}:0 in Ops"
            )
        if successors:
            _remove_epsilon_rules(listing, successors)


class _StateNumbers(dict[str, int]):
    """From a state as a rule writes it, spaces and all, so that each spelling is checked once."""

    def __init__(self, listing: Listing) -> None:
        super().__init__(listing.number)
        self._number = listing.number

    def __missing__(self, written: str) -> int:
        if not _is_state(written.strip()):
            raise KeyError(written)
        number = self[written] = self._number[written.strip().removesuffix(":0")]
        return number


def _is_state(written: str) -> bool:
    name = written.removesuffix(":0")
    return bool(_IS_NAME(name)) and not _RANK_SUFFIX.search(name)


def _symbol_name(written: str) -> str:
    return UNDERSCORE if written == _DATA_UNDERSCORE else written


def _remove_epsilon_rules(listing: Listing, successors: dict[int, list[int]]) -> None:
    """Copy each rule to every state that epsilon rules lead to from its target."""
    import networkx as nx

    graph = nx.DiGraph(successors)
    closure: dict[int, set[int]] = {}
    added = 0
    for group in listing.rules.values():
        for target, *children in [rule for rule in group if rule[0] in successors]:
            if target not in closure:
                closure[target] = nx.descendants(graph, target)
            added += len(closure[target])
            if added > MAX_RULES:
                raise ParseError(f"epsilon rules that add over {MAX_RULES:,} rules are unsupported")
            group += [(state, *children) for state in closure[target]]


def dump(machine: Machine, max_rules: int) -> str:
    """Each section on one line, as libvata needs it."""
    written = {symbol: _written(symbol) for symbol in machine.alphabet}
    names, rules = spell_out(machine, "Timbuk", _is_writable_state, max_rules)
    lines = [
        " ".join(["Ops", *(f"{name}:{symbol.rank}" for symbol, name in written.items())]),
        "Automaton A",
        " ".join(["States", *names]),
        " ".join(["Final States", *(names[state] for state in sorted(rules.final))]),
        "Transitions",
    ]
    for symbol, group in rules.by_symbol.items():
        start, end = (f"{written[symbol]}(", ")") if symbol.rank else (written[symbol], "")
        lines += [
            f"{start}{','.join([names[child] for child in rule[1:]])}{end} -> {names[rule[0]]}"
            for rule in group
        ]
    lines.append("")
    return "\n".join(lines)


def _is_writable(name: str) -> bool:
    return bool(_IS_NAME(name)) and ":" not in name and name.isprintable()


def _is_writable_state(name: str) -> bool:
    reserved = ("Ops", "Automaton", "States", "Final", "Transitions", *_FOREIGN_COMMENTS)
    return _is_writable(name) and name not in reserved


def _written(symbol: Symbol) -> str:
    if symbol == (UNDERSCORE, 0):
        return _DATA_UNDERSCORE
    name = symbol.name
    if name is UNDERSCORE or name == _DATA_UNDERSCORE or not _is_writable(name):
        raise InputError(
            f"Timbuk cannot hold the symbol {excerpt(name)}, as its names have no spaces, colons, "
            "commas, parentheses or '->'; write it as VTF (.vtf) or JSON (.json)"
        )
    return name
