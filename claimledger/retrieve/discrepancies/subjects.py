"""Whether two sentences speak of one subject, going by their sources, speakers and names."""

import re

from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.retrieve.discrepancies import vocabulary
from claimledger.retrieve.discrepancies.differences import Difference
from claimledger.retrieve.discrepancies.sentences import Sentence
from claimledger.retrieve.discrepancies.tokens import Token, read_wording

_OPENING = 300
_HEADING_REACH = 5000
# So many shared tokens are no coincidence, even where the sentences name nobody.
_LONG = 8
_LEAST_UNNAMED = 3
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
    return _has_one_title(a, b) or not (_is_about_title(a) and _is_about_title(b))


def share_subject(one: Sentence, other: Sentence, found: Difference, *, is_asked: bool) -> bool:
    """Whether two sentences that differ so are of one subject.

    `is_asked` means that both bear on one question, which then stands in for a shared title.
    """
    a, b = one.source, other.source
    said = {*one.wording.words, *other.wording.words}
    if said & vocabulary.FIRST_PERSON and (a.speaker or b.speaker):
        return is_one_speaker(a, b) and (is_asked or len(found.shared) >= _LEAST_UNNAMED)
    if any(token.kind == "code" for token in found.shared):
        return True
    is_named = any(token.kind == "name" for token in found.shared)
    if a.speaker and b.speaker and a.thread != b.thread and not is_one_speaker(a, b):
        return is_named and not said & vocabulary.SECOND_PERSON
    if a.origin != "user" and a.speaker and a.thread != b.thread and b.speaker and not is_named:
        return False  # an assistant says much the same to each of its users
    if _are_siblings(a, b):
        return False
    is_pointed = any(it.wording.words[0] in vocabulary.POINTERS for it in (one, other))
    if one.place.source == other.place.source:
        return not is_pointed and found.reason not in ("name", "antonym", "ordinal", "date")
    if _has_one_title(a, b) or (a.about and b.about):
        return True
    if not _names_its_subject(one, found.shared) and _open_with_other_names(one, other):
        return False
    if is_pointed and (a.title or b.title or not is_asked):
        return len(found.shared) >= _LONG and not (a.title and b.title)
    return is_asked or is_named or len(found.shared) >= _LEAST_UNNAMED


def is_one_speaker(one: SourceBody, other: SourceBody) -> bool:
    """Whether one person said both. "user" is one person only within a thread."""
    if not (one.speaker and other.speaker) or one.speaker_id != other.speaker_id:
        return False
    return one.speaker.casefold() == other.speaker.casefold()


def _has_one_title(one: SourceBody, other: SourceBody) -> bool:
    return bool(one.title and other.title and one.title.casefold() == other.title.casefold())


def _is_about_title(source: SourceBody) -> bool:
    """Whether the title is a name that the text opens with, as an article's is and a memo's not."""
    if not source.title:
        return False
    text = (source.text or "")[:_OPENING]
    opening = next((line for line in text.splitlines() if line[:1] != "#" and "." in line), "")
    named = [word for word in _ASIDE.sub("", source.title).split() if word[0].isupper()]
    found = [word for word in named if word in opening]
    return 2 * len(found) > len(named) and not all(it.lower() in vocabulary.COMMON for it in named)


def _are_siblings(one: SourceBody, other: SourceBody) -> bool:
    """Whether they are two of a series, as two invoices or two years' reports are."""
    left, right = _labels(one), _labels(other)
    if any(left[label].isdisjoint(right[label]) for label in left.keys() & right.keys()):
        return True
    if not (one.title and other.title) or _has_one_title(one, other):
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


def _open_with_other_names(one: Sentence, other: Sentence) -> bool:
    """Whether each source has first named a subject that the other never mentions."""
    return _has_stranger(one, other.source) and _has_stranger(other, one.source)


def _has_stranger(sentence: Sentence, other: SourceBody) -> bool:
    before = (sentence.source.text or "")[: min(sentence.place.start, _OPENING)]
    opening = read_wording(before.strip().partition("\n")[0])
    names = [
        it.word
        for it in opening.tokens
        if it.kind == "name" and opening.is_subject(it) and it.word not in vocabulary.COMMON
    ]
    known = f"{other.title} {(other.text or '')[:_HEADING_REACH]}".lower()
    return len(names) > 1 and not all(name in known for name in names)


def _heading(sentence: Sentence) -> int:
    """Where the Markdown heading above the sentence starts, or -1."""
    start = sentence.place.start
    return (sentence.source.text or "").rfind("\n#", max(start - _HEADING_REACH, 0), start)


def _are_listed(one: Sentence, other: Sentence) -> bool:
    """Whether two sentences of one source are so close that their writer meant both."""
    return abs(one.place.start - other.place.start) < _OPENING
