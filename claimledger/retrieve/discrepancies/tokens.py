"""Reads a sentence as the tokens that carry its meaning: words, names, codes and figures."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

import claimledger.retrieve.discrepancies.vocabulary as vocabulary
from claimledger.english.verbs import AUXILIARIES, is_finite, is_past
from claimledger.ledger.textindex.terms import unaccented
from claimledger.retrieve.discrepancies.figures import Figure, figures
from claimledger.retrieve.discrepancies.vocabulary import root

Kind = Literal["word", "name", "code", "negator", "figure"]

# In the text that this is matched against, each figure is a run of NULs after a \1.
_PIECE = re.compile(
    r"\x01\0*|(?:[A-Z]\.){2,}|[^\W\d_]+-\d[^\W_]*(?:-[^\W_]+)*|\d+(?:\.\d+){2,}"
    r"|(?:[A-F]{1,3}|O)[+-](?![\w+-]| (?:and|or|to)\b)"
    r"|[^\W_]+(?:(?<=\d)\.\d+)*(?:['’][^\W_]+)?|[,;()—]| [-–] "
)
_CLITIC = re.compile(r"['’](?:s|ll|ve|re|d|m)$")
_NOT_DENYING = re.compile(r" (?:only|just|doubt|matter|later than|earlier than)\b|\.? ?\x01", re.I)
_EMPHASIS = re.compile(r" \w+ (?:so|such|this|more|better)\b")  # "never felt so tired"
_LONGEST_SUBJECT = 8
_AFTER_VERB = ("a", "an", "the", "his", "her", "him", "them", "that")
_DIGIT = re.compile(r"\d")


class Token(NamedTuple):
    """A word or figure at `start:end` of its sentence. Two that say the same have one `key`.

    A "code" tells one thing from others of its kind, as in "invoice 3301", "PAY-311" and "B+".
    """

    key: str
    kind: Kind
    word: str
    start: int
    end: int
    clause: int
    figure: Figure | None = None


class Wording(NamedTuple):
    """A sentence's tokens, and as much of its grammar as can be told without a parser."""

    tokens: list[Token]
    # Every word, in lower case, including those that are no token.
    words: list[str]
    # Where each of those starts, and the number of its clause.
    starts: list[int]
    clauses: list[int]
    # Where the first verb starts, and so where the subject ends. None if no verb was recognised.
    verb: int | None
    # The words before that verb, or else the first word.
    subject: list[str]
    # Whether that verb is in the past tense.
    is_past: bool
    is_lower_case: bool
    # The first word of each clause.
    openers: dict[int, str]
    # For a clause that has one, where its first word of denial, wish or supposition starts.
    unsure: dict[int, int]

    def is_subject(self, token: Token) -> bool:
        """Whether the token comes before the verb or, with no verb, among the first two."""
        if self.verb is None:
            return token in self.tokens[:2]
        return token.start < self.verb and token in self.tokens[:_LONGEST_SUBJECT]


def read_wording(text: str) -> Wording:
    found = {figure.start: figure for figure in figures(text.replace("\1", " "))}
    tokens: list[Token] = []
    words: list[str] = []
    starts: list[int] = []
    clauses: list[int] = []
    subject: list[str] = []
    openers: dict[int, str] = {}
    unsure: dict[int, int] = {}
    verb, in_past, clause, before = None, False, 0, ""
    for piece in _pieces(text, found):
        written, (start, end) = piece[0], piece.span()
        figure = found.get(start)
        if not (figure or written[0].isalnum()):
            clause, before = clause + 1, ""
            continue
        word = text[start:end].lower() if figure else _plain(written)
        clause += word in vocabulary.BREAKS
        openers.setdefault(clause, word)
        if word in vocabulary.UNSURE or written.endswith(("'ll", "’ll", "'d", "’d")):
            unsure.setdefault(clause, start)
        if figure and _is_code(figure, word, before, tokens):
            tokens.append(Token(word, "code", word, start, end, clause))
        elif figure:
            tokens.append(Token(figure.key, "figure", word, start, end, clause, figure))
        elif (before, word) != ("no", "longer") and (
            kind := _kind(piece, word, is_first=not words)
        ):
            key = "not" if kind == "negator" else word if kind == "code" else root(word)
            tokens.append(Token(key, kind, word, start, end, clause))
        if verb is None and words and written.islower() and _is_verb(word, before):
            verb, in_past, subject = start, is_past(word), words[:]
        elif verb is None and word in _AFTER_VERB and _may_be_verb(tokens, before):
            verb, subject = tokens[-1].start, words[:-1]
        words.append(word)
        starts.append(start)
        clauses.append(clause)
        before = word
    return Wording(
        tokens,
        words,
        starts,
        clauses,
        verb,
        subject or words[:1],
        in_past,
        text[1:].islower(),
        openers,
        unsure,
    )


def _pieces(text: str, found: dict[int, Figure]) -> Iterator[re.Match[str]]:
    text = text.replace("\1", " ")
    for start, figure in found.items():
        text = text[:start] + "\1".ljust(figure.end - start, "\0") + text[figure.end :]
    return _PIECE.finditer(text)


def _plain(written: str) -> str:
    if written.isascii() and written.isalnum():
        return written.lower()
    word = _CLITIC.sub("", unaccented(written).lower()).replace("’", "").replace("'", "")
    # A few letters, such as the halfwidth voicing marks, are all accent.
    return (word if _DIGIT.search(word) else word.replace(".", "")) or written


def _kind(piece: re.Match[str], word: str, *, is_first: bool) -> Kind | None:
    """What kind of token a word is, or None if it carries no meaning of its own."""
    written = piece[0]
    if word == "never" and _EMPHASIS.match(piece.string, piece.end()):
        return None
    if root(word) in vocabulary.FAILING and piece.string.startswith(" to ", piece.end()):
        return "negator"
    if root(word) in vocabulary.OBLIGING and piece.string.startswith(" to ", piece.end()):
        return None
    if word in vocabulary.NEGATORS:
        is_idiom = word in ("no", "not") and _NOT_DENYING.match(piece.string, piece.end())
        return None if is_idiom and (word == "no" or "\1" not in is_idiom[0]) else "negator"
    if word in vocabulary.LIGHT and written not in ("US", "U.S.", "IT", "ID", "WHO"):
        return None
    if _DIGIT.search(word) or word.endswith(("+", "-")):
        return "code"
    if written[0].isupper():
        return "word" if is_first and is_common(word) else "name"
    return "name" if word in vocabulary.NAMES and not is_common(word) else "word"


def is_common(word: str) -> bool:
    return word in vocabulary.COMMON or word.removesuffix("s") in vocabulary.COMMON


def _is_code(figure: Figure, word: str, before: str, tokens: list[Token]) -> bool:
    """Whether a figure is a bare number that labels something: "lot 3", "Fibre 100"."""
    if figure.unit or not word.replace(".", "").isdigit():
        return False
    is_named = bool(tokens) and tokens[-1].kind == "name" and tokens[-1].end + 1 == figure.start
    return before in vocabulary.LABELS or is_named or bool(re.match(r"0\d", word))


def _is_verb(word: str, before: str) -> bool:
    if word in AUXILIARIES or (word.endswith("nt") and word in vocabulary.NEGATORS):
        return True
    if word.endswith("s") and before in ("he", "she", "it", "who"):
        return True
    is_noun = before in ("the", "a", "an", "of", "for", "our", "my", "your", "their")
    return not is_noun and (is_finite(word) or root(word) in vocabulary.VERBS)


def _may_be_verb(tokens: list[Token], before: str) -> bool:
    """Whether the last word read, which an article or a pronoun follows, is a present tense."""
    is_last = len(tokens) > 1 and tokens[-1].word == before and tokens[-1].kind == "word"
    return is_last and before.endswith("s") and not before.endswith("ss")
