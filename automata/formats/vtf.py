"""VTF, the VATA format, as `vtf/README.md` of ondrik/automata-benchmarks defines its `@NTA`."""

from __future__ import annotations

import re
from itertools import islice

from automata.errors import InputError, ParseError, excerpt
from automata.formats.listing import Listing, spell_out
from automata.formats.text import RANK
from automata.machines import NFSTA, Machine
from automata.trees import UNDERSCORE

_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_TOKEN = re.compile(rf'{_QUOTED}(?::{RANK})?|[^\s()"#]+|#.*|\S')
_PLAIN_RULE = re.compile(r'\s*+([^\s()"#%@][^\s()"#]*+)\s++([^\s()"#]++)\s*+\(([^()"#,]*+)\)\s*')
_DECLARATION = re.compile(rf"(.+):({RANK})")
_NEEDS_NO_QUOTES = re.compile(r'[^\s()"#%@\\:,]+')
_KEYS = ("%name", "%root", "%states", "%alphabet", "%transitions")


def load(text: str) -> NFSTA:
    reader = _Reader()
    for number, line in enumerate(text.split("\n"), 1):
        try:
            reader.read(line)
        except ParseError as error:
            error.line = number
            raise
    for key in "%root", "%transitions":
        if key not in reader.seen:
            line_count = text.rstrip().count("\n") + 1
            raise ParseError(f"expected '{key.title()}', found the end", line_count)
    return reader.listing.automaton()


class _Reader:
    def __init__(self) -> None:
        self.listing = Listing()
        self.seen: set[str] = set()
        self._key = self._line = ""
        self._tokens: list[str] = []

    def read(self, line: str) -> None:
        if self._key == "%transitions" and (plain := _PLAIN_RULE.fullmatch(line)):
            self._add(plain[1], plain[2], plain[3].split())
            return
        self._line = line
        tokens = self._tokens = [token for token in _TOKEN.findall(line) if token[0] != "#"]
        if not tokens:
            return
        first = tokens[0].lower()
        if not self._key:
            if first != "@nta":
                raise self._expected(0, "'@NTA', the only kind of VTF automaton that is supported")
            self._key = first
        elif first.startswith("@"):
            raise ParseError(f"a second section, {tokens[0]}; only one in a file is supported")
        elif first.startswith("%"):
            if first not in _KEYS:
                raise self._expected(0, ", ".join(map(str.title, _KEYS)).replace(", %T", " or %T"))
            self._key = first
            self.seen.add(first)
        self._values(1 if first[0] in "@%" else 0)

    def _values(self, start: int) -> None:
        indexes = range(start, len(self._tokens))
        if not indexes or self._key == "%name":
            return
        if self._key == "@nta":
            raise self._expected(start, "a line that starts with a key, as %Root")
        if self._key == "%transitions":
            self._rule(start)
            return
        for index in indexes:
            ranked = _DECLARATION.fullmatch(self._tokens[index])
            name = self._name(index, "a name", ranked[1] if ranked else None)
            if self._key != "%alphabet":
                state = self.listing.number[name]
                if self._key == "%root":
                    self.listing.final.append(state)
            elif ranked:
                self.listing.declared.add((name, int(ranked[2])))

    def _rule(self, start: int) -> None:
        tokens, stop = self._tokens, len(self._tokens)
        parent, symbol = self._name(start, "a state"), self._name(start + 1, "a symbol")
        if tokens[start + 2 : start + 3] == ["("]:
            stop = tokens.index(")") if ")" in tokens else stop
            children = [self._name(index, "a state") for index in range(start + 3, stop)]
            if stop == len(tokens):
                raise self._expected(stop, "')'")
            stop += 1
        else:
            stop = min(stop, start + 3)
            children = [self._name(index, "a state") for index in range(start + 2, stop)]
        if stop < len(tokens):
            raise self._expected(stop, "the end of a rule, as in 'parent symbol (child child)'")
        self._add(parent, symbol, children)

    def _add(self, parent: str, symbol: str, children: list[str]) -> None:
        number = self.listing.number
        below = [number[child] for child in children]
        self.listing.rules[symbol, len(below)].append((number[parent], *below))

    def _name(self, index: int, wanted: str, part: str | None = None) -> str:
        token = part or "".join(self._tokens[index : index + 1])
        if token == '"':
            raise self._expected(index, "a name with its closing quote")
        if token.startswith('"') and token.endswith('"'):
            return re.sub(r'\\(["\\])', r"\1", token[1:-1])
        if token in ("", "(", ")") or token.startswith('"'):
            raise self._expected(index, wanted)
        if "," in token and wanted != "a symbol":  # `(p,q)` would pass for one child
            raise self._expected(index, "spaces between names, or quotes round one with a comma")
        return token

    def _expected(self, index: int, wanted: str) -> ParseError:
        if index >= len(self._tokens):
            return ParseError(f"expected {wanted}, found the end", None, len(self._line) + 1)
        token = next(islice(_TOKEN.finditer(self._line), index, None))
        return ParseError(f"expected {wanted}, found {excerpt(token[0])}", None, token.start() + 1)


def dump(machine: Machine, max_rules: int) -> str:
    for symbol in machine.alphabet:
        if not _is_writable(symbol.name):
            raise InputError(
                f"VTF cannot hold the symbol {excerpt(symbol.name)}; write it as JSON (.json)"
            )
    names, rules = spell_out(machine, "VTF", _is_writable, max_rules)
    names = list(map(_quote, names))
    lines = [
        "@NTA",
        " ".join(["%Root", *(names[state] for state in sorted(rules.final))]),
        " ".join(["%States", *(f"{name}:0" for name in names)]),
        " ".join(["%Alphabet", *(f"{_quote(name)}:{rank}" for name, rank in rules.by_symbol)]),
        "%Transitions",
    ]
    for symbol, group in rules.by_symbol.items():
        label = _quote(symbol.name)
        lines += [
            f"{names[rule[0]]} {label} ({' '.join([names[child] for child in rule[1:]])})"
            for rule in group
        ]
    lines.append("")
    return "\n".join(lines)


def _is_writable(name: str) -> bool:
    """Names cannot span lines, and `"_"` is the same name as `_`."""
    return name is not UNDERSCORE and not re.search("[\0\n\r\ud800-\udfff]", name)


def _quote(name: str) -> str:
    if _NEEDS_NO_QUOTES.fullmatch(name):
        return name
    return '"' + re.sub(r'(["\\])', r"\\\1", name) + '"'
