"""Whether two sentences speak of one subject, going by their sources, speakers and names."""

import re

from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.model.time import DAY
from claimledger.retrieve.discrepancies import vocabulary
from claimledger.retrieve.discrepancies.differences import Difference
from claimledger.retrieve.discrepancies.figures import RELATIVE_DAY
from claimledger.retrieve.discrepancies.sentences import Sentence, is_person
from claimledger.retrieve.discrepancies.tokens import Token, read_wording

_OPENING = 300
_HEADING_REACH = 5000
# So many shared tokens are no coincidence, even where the sentences name nobody.
_LONG = 8
_LEAST_UNNAMED = 3
_LEAST_IN_SOURCE = 4
_SHORTEST_CODE = 4
_LABELLED = re.compile(r"\b([a-z]+)(?: no\.?| number)?:? #?((?:[a-z]+-?)?\d[\w-]*)")
_ASIDE = re.compile(r"\s*[(,].*")


def may_share_subject(one: Sentence, other: Sentence) -> bool:
    """Whether their sources leave it open. This is cheap, so ask before comparing their words."""
    a, b = one.source, other.source
    if one.place.source == other.place.source:
        return _heading(one) == _heading(other) and not _are_listed(one, other)
    if a.name == b.name:
        return False
    if a.about and b.about:
        return a.about.casefold() == b.about.casefold()
    return has_one_title(a, b) or not (_is_about_title(a) and _is_about_title(b))


def share_subject(one: Sentence, other: Sentence, found: Difference, *, is_asked: bool) -> bool:
    """Whether two sentences that differ so are of one subject.

    `is_asked` means that both bear on one question, which then stands in for a shared title.
    """
    a, b = one.source, other.source
    said = {*one.wording.words, *other.wording.words}
    is_enough = is_asked or len(found.shared) >= _LEAST_UNNAMED
    is_first_person = not said.isdisjoint(vocabulary.FIRST_PERSON)
    if is_first_person and (a.speaker or b.speaker):
        return is_one_speaker(a, b) and is_enough and not _are_other_days(one, other)
    is_named = any(token.kind in ("name", "code") for token in found.shared)
    if a.speaker and b.speaker and not _is_one_talk(one, other, found, said):
        return False
    if _has_record(found.shared):
        return True
    if _are_other_days(one, other) or (_are_siblings(a, b) and not is_first_person):
        return False
    is_pointed = _points(one) or _points(other)
    if one.place.source == other.place.source:
        is_telling = _names_its_subject(one, found.shared) or len(found.shared) >= _LEAST_IN_SOURCE
        return is_telling and not is_pointed and found.reason in ("number", "amount", "duration")
    if has_one_title(a, b) or (a.about and b.about):
        return True
    if not _names_its_subject(one, found.shared) and _have_other_topics(one, other):
        return False
    if is_pointed and a.title and b.title:
        return False
    if is_pointed and not is_asked:
        return len(found.shared) >= _LONG
    return is_enough or is_named


def is_one_speaker(one: SourceBody, other: SourceBody) -> bool:
    if not (one.speaker and other.speaker) or one.speaker_id != other.speaker_id:
        return False
    return one.speaker.casefold() == other.speaker.casefold()


def _is_one_talk(one: Sentence, other: Sentence, found: Difference, said: set[str]) -> bool:
    """Whether two turns can be of one subject. People and assistants say much the same to all."""
    a, b = one.source, other.source
    is_named = _names_its_subject(one, found.shared) or _has_record(found.shared)
    if not (is_person(a) or is_person(b)):  # an assistant's lists and examples
        return is_named or (a.thread == b.thread and "your" in said)
    if a.thread == b.thread or is_one_speaker(a, b):
        return True
    return is_named and said.isdisjoint(vocabulary.SECOND_PERSON)


def _has_record(shared: list[Token]) -> bool:
    """Whether both cite one record, such as "PAY-311" or "invoice 20417"."""
    return any(it.kind == "code" and len(it.word) >= _SHORTEST_CODE for it in shared)


def _are_other_days(one: Sentence, other: Sentence) -> bool:
    """Whether they say "today" or the like, and were said on different days."""
    tokens = (*one.wording.tokens, *other.wording.tokens)
    is_relative = any(it.figure and it.figure.unit == RELATIVE_DAY for it in tokens)
    return is_relative and abs(one.time - other.time) >= DAY // 2


def _points(sentence: Sentence) -> bool:
    """Whether its subject is a pronoun, and so is named somewhere else."""
    return not vocabulary.POINTERS.isdisjoint(sentence.wording.subject)


def has_one_title(one: SourceBody, other: SourceBody) -> bool:
    return bool(one.title and other.title and one.title.casefold() == other.title.casefold())


def _is_about_title(source: SourceBody) -> bool:
    """Whether the title is a name that the text opens with, as an article's is and a memo's not."""
    if not source.title:
        return False
    text = (source.text or "")[:_OPENING]
    opening = next((line for line in text.splitlines() if line[:1] != "#" and "." in line), "")
    named = [word for word in _ASIDE.sub("", source.title).split() if word[0].isupper()]
    found = [word for word in named if word in opening]
    is_proper = len(named) > 1 or not all(it.lower() in vocabulary.COMMON for it in named)
    return 2 * len(found) > len(named) and is_proper


def _are_siblings(one: SourceBody, other: SourceBody) -> bool:
    """Whether they are two of a series, as two invoices or two years' reports are."""
    left, right = _labels(one), _labels(other)
    if any(left[label].isdisjoint(right[label]) for label in left.keys() & right.keys()):
        return True
    if not (one.title and other.title) or has_one_title(one, other):
        return False
    titles = [read_wording(it).tokens for it in (one.title, other.title)]
    marks = [{it.key for it in title if it.kind in ("code", "figure")} for title in titles]
    rests = [{it.key for it in title} - own for title, own in zip(titles, marks, strict=True)]
    return all(marks) and marks[0] != marks[1] and rests[0] == rests[1]


def _labels(source: SourceBody) -> dict[str, set[str]]:
    """The codes in a source's opening, by the word that labels them."""
    found: dict[str, set[str]] = {}
    for label, code in _LABELLED.findall((source.text or "")[:_OPENING].lower()):
        if label in vocabulary.RECORDS:
            found.setdefault(label, set()).add(code)
    return found


def _names_its_subject(sentence: Sentence, shared: list[Token]) -> bool:
    return any(it.kind == "name" and sentence.wording.is_subject(it) for it in shared)


def _have_other_topics(one: Sentence, other: Sentence) -> bool:
    """Whether their sources are about things that the other never mentions."""
    for own, opposite in ((one.source, other.source), (other.source, one.source)):
        if own.title and _is_about_title(own):
            return _ASIDE.sub("", own.title).lower() not in _start_of(opposite)
    return _has_stranger(one, other.source) and _has_stranger(other, one.source)


def _start_of(source: SourceBody) -> str:
    return f"{source.title or ''} {(source.text or '')[:_HEADING_REACH]}".lower()


def _has_stranger(sentence: Sentence, other: SourceBody) -> bool:
    """Whether the sentence's source opens with the name of someone whom `other` does not name."""
    before = (sentence.source.text or "")[: min(sentence.place.start, _OPENING)]
    opening = read_wording(before.strip().partition("\n")[0])
    names = [
        it.word
        for it in opening.tokens
        if it.kind == "name" and opening.is_subject(it) and it.word not in vocabulary.COMMON
    ]
    known = _start_of(other)
    return len(names) > 1 and not all(name in known for name in names)


def _heading(sentence: Sentence) -> int:
    """Where the Markdown heading above the sentence starts, or -1."""
    start = sentence.place.start
    return (sentence.source.text or "").rfind("\n#", max(start - _HEADING_REACH, 0), start)


def _are_listed(one: Sentence, other: Sentence) -> bool:
    """Whether two sentences of one source are so close that their writer meant both."""
    return abs(one.place.start - other.place.start) < _OPENING
