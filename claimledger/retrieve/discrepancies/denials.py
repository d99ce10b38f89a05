"""Finds "I have never..." said of something that the same person has said they did."""

from collections.abc import Iterator
from typing import NamedTuple

import claimledger.retrieve.discrepancies.vocabulary as vocabulary
from claimledger.english.verbs import is_gerund, is_participle, is_past
from claimledger.retrieve.discrepancies.differences import Difference
from claimledger.retrieve.discrepancies.sentences import Sentence
from claimledger.retrieve.discrepancies.tokens import Token, Wording

_SELF = ("i", "ive", "im", "we", "weve")
# With no subject of its own, a verb after one of these has the sentence's.
_GOING_ON = ("and", "but", "then", "after", "since")


class _Deed(NamedTuple):
    """A verb, by its place among a sentence's words, and the tokens after it in its clause."""

    at: int
    rest: list[Token]


def may_deny(earlier: Sentence, later: Sentence) -> bool:
    """Whether `earlier` has enough of the words after the "never" of `later`. It parses neither."""
    denied = later.denied_roots
    if not denied or (earlier.time, earlier.place) > (later.time, later.place):
        return False
    shared = len(earlier.roots & denied - earlier.denied_roots)
    return shared > max(len(denied) // 3, 1) or (shared > 0 and len(denied) <= 3)


def denial(earlier: Sentence, later: Sentence, *, is_asked: bool) -> Difference | None:
    """The difference, if `later` says "I have never..." of what `earlier` says was done."""
    if not may_deny(earlier, later):
        return None
    said, denying = earlier.wording, later.wording
    for denied in _denied(denying):
        # With another name, such as "Paris" for "Rome", it is another thing that was done.
        if any(it.key not in earlier.keys for it in denied.rest if it.kind != "word"):
            continue
        for done in _done(said, denying.words[denied.at]):
            shared = _shared(said, done, denied, is_asked=is_asked)
            if shared is not None:
                never = denying.starts[denying.words.index("never")]
                first = min([said.starts[done.at], *(it.start for it in shared)])
                spans = (first, _end(said, done.at, shared)), (never, _end(denying, *denied))
                return Difference("negation", spans, shared)
    return None


def has_denial(sentence: Sentence) -> bool:
    """Whether it says "I have never" of some deed."""
    return bool(sentence.denied_roots) and any(True for _ in _denied(sentence.wording))


def _end(wording: Wording, verb: int, tokens: list[Token]) -> int:
    return max([wording.starts[verb] + len(wording.words[verb]), *(it.end for it in tokens)])


def _denied(wording: Wording) -> Iterator[_Deed]:
    """What an "I have never" denies: its verb, and any other that follows an "or"."""
    words = wording.words
    never = words.index("never") if "never" in words else 0
    if _before(wording, never) not in _SELF:
        return
    clause = [
        at for at in range(never + 1, len(words)) if wording.clauses[at] == wording.clauses[never]
    ]
    clause = [
        at for at in clause if words[at] not in vocabulary.ASIDES or words[at] in ("been", "had")
    ]
    # "I never drink coffee" is a habit, which allows an exception.
    if not clause or not _is_done(words[clause[0]]):
        return
    if not vocabulary.NOT_LITERAL.isdisjoint(words[at] for at in clause[:3]):
        return
    verbs = [
        clause[0],
        *(at for at in clause[1:] if words[at - 1] == "or" and _is_done(words[at])),
    ]
    for at, until in zip(verbs, [*verbs[1:], None], strict=True):
        rest = [
            it
            for it in _after(wording, at)
            if it.word not in vocabulary.ASIDES
            and (until is None or it.start < wording.starts[until])
        ]
        # "Never met him" does not say whom.
        if rest or at == clause[-1]:
            yield _Deed(at, rest)


def _is_done(verb: str) -> bool:
    return is_participle(verb) or is_past(verb) or verb in vocabulary.PROOFS


def _done(wording: Wording, denied: str) -> Iterator[_Deed]:
    """Each verb by which the speaker says they did what the verb `denied` means."""
    for at, word in enumerate(wording.words):
        if not vocabulary.is_proof_of(word, denied):
            continue
        unsure = wording.unsure.get(wording.clauses[at])
        rest = [it for it in _after(wording, at) if unsure is None or it.start < unsure]
        is_planned = is_gerund(word) and any(it.word.startswith(vocabulary.LATER) for it in rest)
        if (
            (unsure is None or wording.starts[at] < unsure)
            and not is_planned
            and _is_own(wording, at)
        ):
            yield _Deed(at, rest)


def _after(wording: Wording, at: int) -> list[Token]:
    start, clause = wording.starts[at], wording.clauses[at]
    return [it for it in wording.tokens if it.clause == clause and it.start > start]


def _before(wording: Wording, at: int) -> str:
    """The nearest word before this one that is no auxiliary or adverb, or "" if there is none."""
    return next((it for it in reversed(wording.words[:at]) if it not in vocabulary.ASIDES), "")


def _is_own(wording: Wording, at: int) -> bool:
    """Whether the speaker is the subject of the verb at this place."""
    before = _before(wording, at)
    if before in _GOING_ON:
        return wording.subject[-1] in _SELF
    return before in _SELF or (not before and is_past(wording.words[at]))


def _shared(said: Wording, done: _Deed, denied: _Deed, *, is_asked: bool) -> list[Token] | None:
    """The denied tokens that the deed has too, or None if it is another deed."""
    keys = {it.key for it in denied.rest}
    if len(keys) > 1:
        clause = (it for it in said.tokens if it.clause == said.clauses[done.at])
        shared = list({it.key: it for it in clause if it.key in keys}.values())
        least = len(keys) // 2 if is_asked else len(keys) - len(keys) // 3
        return shared if len(shared) >= max(least, 2) else None
    # So short a denial must match exactly. "Smoked salmon" and "a dog walker" are other things.
    shared = done.rest[: len(keys)]
    if {it.key for it in shared} != keys:
        return None
    following = done.rest[len(keys) : len(keys) + 1]
    end = _end(said, done.at, shared)
    is_longer = any(
        it.kind == "word"
        and it.start == end + 1
        and it.word not in vocabulary.ASIDES | vocabulary.PREPOSITIONS
        for it in following
    )
    return None if is_longer else shared
