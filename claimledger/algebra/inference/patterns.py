"""The text of a pattern query, read into its parts. docs/graph.md has the grammar."""

import re
from collections.abc import Iterator
from typing import NamedTuple, NoReturn

from claimledger.errors import InputError
from claimledger.model.checks import check_text, shown

_LONGEST, _MOST_CLAUSES = 5_000, 12
_TOKEN = re.compile(
    r"""\?(?P<variable>\w+)
    | (?P<quoted>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|“[^”]*”)
    | (?P<operator>!=|<=|>=|[=<>])
    | (?P<mark>[,:@\[\]])
    | (?P<word>[^\s?"'“”,:@\[\]=<>!](?:[^\s?"“”,:@\[\]=<>!]|(?<=\d),(?=\d{3}\b))*)""",
    re.VERBOSE | re.DOTALL,
)
_NOT_SPACE = re.compile(r"\S")
_FORM = 'write each clause like ?firm ceo "Dana Royle"'


class Variable(NamedTuple):
    name: str


class Constant(NamedTuple):
    """A name or value written in a pattern. `place` says where, for error messages."""

    text: str
    id: str | None
    place: str


Term = Variable | Constant


class Clause(NamedTuple):
    subject: Term
    predicate: Constant
    value: Term
    qualifiers: tuple[tuple[Constant, Term], ...]

    @property
    def terms(self) -> list[Term]:
        return [self.subject, self.value, *(term for _, term in self.qualifiers)]


class Comparison(NamedTuple):
    left: Variable
    operator: str
    right: Term
    place: str


class Pattern(NamedTuple):
    clauses: list[Clause]
    comparisons: list[Comparison]

    @property
    def variables(self) -> list[str]:
        terms = (term for clause in self.clauses for term in clause.terms)
        return list(dict.fromkeys(term.name for term in terms if isinstance(term, Variable)))


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


def read_pattern(given: object) -> Pattern:
    return _Parser(check_text(given, "the pattern", limit=_LONGEST)).pattern()


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = list(self._scan())[::-1]
        self._compared: list[_Token] = []

    def pattern(self) -> Pattern:
        found = Pattern([], [])
        while True:
            first = self._tokens[-1]
            subject = self._term("a subject")
            if self._tokens[-1].kind == "operator":
                found.comparisons.append(self._comparison(subject, first))
            elif len(found.clauses) < _MOST_CLAUSES:
                predicate, value = self._predicate(), self._term("a value")
                found.clauses.append(Clause(subject, predicate, value, self._qualifiers()))
            else:
                self._fail(first.start, f"there are over {_MOST_CLAUSES} clauses; split the query")
            if not self._takes(",") or self._tokens[-1].kind == "end":
                break
        if self._tokens[-1].kind != "end":
            self._expected("a comma", "put one between clauses, and quote a name of several words")
        for token in self._compared:
            if token.text not in found.variables:
                self._fail(token.start, f"?{token.text} is in no clause; check its spelling")
        return found

    def _comparison(self, left: Term, first: _Token) -> Comparison:
        if not isinstance(left, Variable):
            self._fail(first.start, "a comparison starts with a variable; write it like ?s > 25%")
        operator, second = self._tokens.pop().text, self._tokens[-1]
        right = self._term("something to compare with")
        self._compared += [token for token in (first, second) if token.kind == "variable"]
        return Comparison(left, operator, right, self._place(first.start))

    def _predicate(self) -> Constant:
        if self._tokens[-1].kind == "variable":
            self._expected("a predicate", "name one, since it cannot be a variable")
        return self._constant("a predicate")

    def _qualifiers(self) -> tuple[tuple[Constant, Term], ...]:
        found: list[tuple[Constant, Term]] = []
        remedy = "write qualifiers like [share: ?s, class: ordinary]"
        while self._takes("," if found else "["):
            name = self._constant("a qualifier's name")
            if not self._takes(":"):
                self._expected("a colon", remedy)
            found.append((name, self._term("a qualifier's value")))
            if self._takes("]"):
                return tuple(found)
        return self._expected("a closing ]", remedy) if found else ()

    def _term(self, what: str) -> Term:
        if self._tokens[-1].kind == "variable":
            return Variable(self._tokens.pop().text)
        constant = self._constant(what)
        return constant._replace(id=self._constant("an id").text) if self._takes("@") else constant

    def _constant(self, what: str) -> Constant:
        if self._tokens[-1].kind not in ("word", "quoted") or not self._tokens[-1].text.strip():
            self._expected(what, _FORM)
        token = self._tokens.pop()
        return Constant(token.text, None, self._place(token.start))

    def _takes(self, mark: str) -> bool:
        return self._tokens[-1][:2] == ("mark", mark) and bool(self._tokens.pop())

    def _scan(self) -> Iterator[_Token]:
        cursor = 0
        while first := _NOT_SPACE.search(self._text, cursor):
            found = _TOKEN.match(self._text, first.start())
            if found is None or found.lastgroup is None:
                is_quote = first[0] in "\"'“"
                cause = (
                    "this quote is never closed" if is_quote else f"{first[0]} means nothing here"
                )
                self._fail(first.start(), f"{cause}; {_FORM}")
            text = found[found.lastgroup]
            if found.lastgroup == "quoted":
                text = re.sub(r"""\\(["'\\])""", r"\1", text[1:-1])
            yield _Token(found.lastgroup, text, first.start())
            cursor = found.end()
        yield _Token("end", "", len(self._text))

    def _expected(self, what: str, remedy: str) -> NoReturn:
        token = self._tokens[-1]
        text = "?" * (token.kind == "variable") + token.text
        found = "the end" if token.kind == "end" else shown(text)
        self._fail(token.start, f"expected {what}, found {found}; {remedy}")

    def _place(self, start: int) -> str:
        return f"the pattern, character {start + 1}"

    def _fail(self, start: int, message: str) -> NoReturn:
        raise InputError(f"{self._place(start)}: {message}")
