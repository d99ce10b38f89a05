"""Two looser tests, for what one person says of themselves at different times."""

import claimledger.retrieve.discrepancies.vocabulary as vocabulary
from claimledger.retrieve.discrepancies.differences import Difference
from claimledger.retrieve.discrepancies.figures import RATE, RELATIVE_DAY, disagree
from claimledger.retrieve.discrepancies.sentences import Sentence, roots_of
from claimledger.retrieve.discrepancies.tokens import Token, Wording

# How many tokens on each side of a figure may say what it is a figure of.
_REACH = 2


def may_differ(one: Sentence, other: Sentence, asked: frozenset[str]) -> bool:
    """Whether either test could find anything. This spares parsing the two."""
    return _may_deny(one, other) or _may_deny(other, one) or _may_restate(one, other, asked)


def denial(earlier: Sentence, later: Sentence, asked: frozenset[str]) -> Difference | None:
    """The difference, if `later` says "I have never..." of what `earlier` says was done."""
    if not _may_deny(earlier, later):
        return None
    is_asked = bool(asked & earlier.roots & later.roots)
    denied = _denied(later.wording)
    if not denied:
        return None
    never, verb, *rest = denied
    keys = {token.key for token in rest}
    least = len(keys) // 2 if is_asked else len(keys) - len(keys) // 3
    for clause in _avowed(earlier.wording):
        shared = list({it.key: it for it in clause if it.key in keys}.values())
        verbs = [it for it in clause if it.key == verb.key]
        # With another name, such as "Paris" for "Rome", it is another thing that was done.
        is_whole = all(it.key in earlier.keys for it in rest if it.kind != "word")
        if verbs and is_whole and len(shared) >= max(least, min(len(keys), 2)):
            said = sorted(verbs[:1] + shared, key=lambda it: it.start)
            spans = (said[0].start, said[-1].end), (never.start, rest[-1].end)
            return Difference("negation", spans, said)
    return None


def _may_deny(earlier: Sentence, later: Sentence) -> bool:
    """Whether `earlier` has a word that closely follows "never"."""
    if "never" not in later.roots:
        return False
    after = later.text.lower().partition("never")[2].split()[:2]
    return not earlier.roots.isdisjoint(roots_of(" ".join(after)))


def _denied(wording: Wording) -> list[Token]:
    """The "never" of "I have never", its verb, and the rest of its clause. Or else nothing."""
    words = wording.words
    never = next((it for it in wording.tokens if it.word == "never"), None)
    if never is None:
        return []
    at = words.index("never")
    is_own = words[at - 1 : at] in (["i"], ["ive"]) or words[at - 2 : at] == ["i", "have"]
    if not is_own or not vocabulary.NOT_LITERAL.isdisjoint(words[at + 1 : at + 4]):
        return []
    clause = [it for it in wording.tokens if it.clause == never.clause and it.start >= never.start]
    denied = [it for it in clause if it.word != "before"]
    return denied if len(denied) > 2 else []


def _avowed(wording: Wording) -> list[list[Token]]:
    """The tokens of each clause, up to the first that denies, hopes or supposes."""
    clauses: dict[int, list[Token]] = {}
    for token in wording.tokens:
        clauses.setdefault(token.clause, []).append(token)
    return [
        [it for it in tokens if it.start < wording.unsure.get(clause, it.end)]
        for clause, tokens in clauses.items()
    ]


def restatement(one: Sentence, other: Sentence, asked: frozenset[str]) -> Difference | None:
    """The difference, if each gives another figure for what a question asks about.

    `asked` has the roots of the question's words.
    """
    if not _may_restate(one, other, asked):
        return None
    left, right = _answers(one.wording, asked), _answers(other.wording, asked)
    for a, about_a in left:
        for b, about_b in right:
            assert a.figure
            assert b.figure
            is_rival = a.figure.unit == b.figure.unit and disagree(a.figure, b.figure)
            if is_rival and about_a & about_b and a.key not in other.keys and b.key not in one.keys:
                return Difference(a.figure.kind, ((a.start, a.end), (b.start, b.end)), [])
    return None


def _may_restate(one: Sentence, other: Sentence, asked: frozenset[str]) -> bool:
    """Whether a figure is asked for, and both have one and half of the question's words."""
    return (
        not asked.isdisjoint(vocabulary.ASKING_ANY)
        and len(asked & one.roots & other.roots) >= max(2, (len(asked) + 1) // 2)
        and one.has_digits
        and other.has_digits
    )


def _answers(wording: Wording, asked: frozenset[str]) -> list[tuple[Token, frozenset[str]]]:
    """Each figure of a kind that is asked for, with the question's words beside it.

    For a count, those are what it counts.
    """
    found = []
    for at, token in enumerate(wording.tokens):
        figure = token.figure
        if (
            figure
            and figure.unit not in (RATE, RELATIVE_DAY)
            and asked & vocabulary.ASKING[figure.kind]
        ):
            first = max(at - _REACH, 0) if figure.unit else at
            beside = wording.tokens[first : at + 1 + _REACH]
            found.append((token, asked & {it.key for it in beside if it.clause == token.clause}))
    return found
