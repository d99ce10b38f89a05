"""Whether two sentences speak of one subject, going by their sources, speakers and names."""

import re
from itertools import pairwise

from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.model.time import DAY
from claimledger.retrieve.discrepancies import vocabulary
from claimledger.retrieve.discrepancies.differences import Difference
from claimledger.retrieve.discrepancies.figures import RELATIVE_DAY
from claimledger.retrieve.discrepancies.sentences import Sentence, is_person, roots_of
from claimledger.retrieve.discrepancies.tokens import Token, is_common, read_wording

_OPENING = 300
_REACH = 5000
# So many shared tokens are no coincidence, even where the sentences name nobody.
_LONG = 8
_LEAST_UNNAMED = 3
_LEAST_IN_SOURCE = 4
_SHORTEST_CODE = 4
_LABELLED = re.compile(r"\b([a-z]+)(?: no\.?| number)?:? #?((?:[a-z]+-?)?\d[\w-]*)")
_TITLE_WORD = re.compile(r"[^\W\d_]+")
_ASIDE = re.compile(r"\s*[(,].*")


def may_share_subject(one: Sentence, other: Sentence) -> bool:
    """Whether their sources leave it open. This is cheap, so ask before comparing their words."""
    a, b = one.source, other.source
    if a.speaker and b.speaker and not (is_person(a) or is_person(b) or one.has_digits):
        return False  # an assistant's lists and examples are alike but for a name
    if one.place.source == other.place.source:
        return _heading(one) == _heading(other) and not _are_listed(one, other)
    if a.name == b.name:
        return False
    if a.speaker and b.speaker and (one.is_personal or other.is_personal):
        return is_one_speaker(a, b)
    if a.about and b.about:
        return a.about.casefold() == b.about.casefold()
    return has_one_title(a, b) or not (title_name(a) and title_name(b))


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
    is_named = any(it.kind in ("name", "code") and not is_common(it.word) for it in found.shared)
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
    if not _names_its_subject(one, found.shared) and (
        _name_other_parties(a, b) or _have_other_topics(one, other, is_asked=is_asked)
    ):
        return False
    if (is_pointed and a.title and b.title) or _is_of_its_source(one):
        return False
    if is_pointed and not is_asked and (one.place.start or other.place.start):
        return len(found.shared) >= _LONG
    return is_enough or is_named or _differ_only_in_a_figure(one, other, found)


def _differ_only_in_a_figure(one: Sentence, other: Sentence, found: Difference) -> bool:
    """Whether two short statements of documents are word for word the same, but for a figure."""
    if one.source.speaker or other.source.speaker or _points(one) or len(found.shared) < 2:
        return False
    sides = zip((one, other), found.spans, strict=True)
    rests = {(it.text[:start], it.text[end:]) for it, (start, end) in sides}
    return len(rests) == 1 and found.reason in ("number", "amount", "duration")


def is_one_speaker(one: SourceBody, other: SourceBody) -> bool:
    if not (one.speaker and other.speaker) or one.speaker_id != other.speaker_id:
        return False
    return one.speaker.casefold() == other.speaker.casefold()


def _is_one_talk(one: Sentence, other: Sentence, found: Difference, said: set[str]) -> bool:
    """Whether two turns can be of one subject. People and assistants say much the same to all."""
    a, b = one.source, other.source
    is_named = _names_its_subject(one, found.shared) or _has_record(found.shared)
    if not (is_person(a) or is_person(b)):  # an assistant's lists and examples
        is_stated = is_named and one.wording.verb is not None and found.reason != "name"
        return is_stated or (a.thread == b.thread and one.wording.words[0] == "your")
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


def _is_of_its_source(sentence: Sentence) -> bool:
    """Whether it is about the document that it is in: "This agreement ends on 4 May"."""
    first, second = [*sentence.wording.words, ""][:2]
    return first in ("this", "these") and second in vocabulary.DOCUMENTS


def _points(sentence: Sentence) -> bool:
    """Whether its subject is a pronoun, and so is named somewhere else."""
    return not vocabulary.POINTERS.isdisjoint(sentence.wording.subject)


def has_one_title(one: SourceBody, other: SourceBody) -> bool:
    return bool(one.title and other.title and one.title.casefold() == other.title.casefold())


def title_name(source: SourceBody) -> list[str]:
    """The title's words, if it is a name that the text opens with, as an article's is."""
    if not source.title:
        return []
    written = _TITLE_WORD.findall(_ASIDE.sub("", source.title))
    named = [word.lower() for word in written if word[0].isupper()]
    if not named or not written[-1][0].isupper() or named[-1] in vocabulary.DOCUMENTS:
        return []
    lines = (source.text or "")[:_OPENING].splitlines()
    opening = next((line for line in lines if line[:1] != "#" and line != source.title), "")
    used = {word.lower() for word in _TITLE_WORD.findall(opening) if word[0].isupper()}
    is_proper = len(named) > 1 or not is_common(named[0])
    return named if is_proper and 2 * sum(word in used for word in named) > len(named) else []


def _are_siblings(one: SourceBody, other: SourceBody) -> bool:
    """Whether they are two of a series, as two invoices or two years' reports are."""
    left, right = _labels(one), _labels(other)
    if any(left[label].isdisjoint(right[label]) for label in left.keys() & right.keys()):
        return True
    if not (one.title and other.title) or has_one_title(one, other):
        return False
    if roots_of(one.title).isdisjoint(roots_of(other.title)):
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


def _have_other_topics(one: Sentence, other: Sentence, *, is_asked: bool) -> bool:
    """Whether their sources are about things that the other never mentions."""
    pairs = (one, _start_of(other.source)), (other, _start_of(one.source))
    if any(word not in known for own, known in pairs for word in title_name(own.source)):
        return True
    return all(
        any(name not in known for name in _opening_names(own, subjects_only=is_asked))
        for own, known in pairs
    )


def _start_of(source: SourceBody) -> str:
    return f"{source.title or ''} {(source.text or '')[:_REACH]}".lower()


def _opening_names(sentence: Sentence, *, subjects_only: bool) -> list[str]:
    """The words of the full names with which its source opens, before the sentence itself."""
    if not sentence.place.start:
        return []
    opening = read_wording((sentence.source.text or "")[: min(sentence.place.start, _OPENING)])
    return [
        first.word
        for first, second in pairwise(opening.tokens)
        if first.kind == second.kind == "name" and first.end + 1 == second.start
        if not is_common(first.word) and (opening.is_subject(first) or not subjects_only)
    ]


def _name_other_parties(one: SourceBody, other: SourceBody) -> bool:
    """Whether the titles are alike but for a name: "Tarn lease" and "Wexo lease"."""
    left, right = (set(_TITLE_WORD.findall((it.title or "").lower())) for it in (one, other))
    return bool(left & right) and all(
        any(_is_name_in(word, own) and word not in _start_of(opposite) for word in only)
        for only, own, opposite in ((left - right, one, other), (right - left, other, one))
    )


def _is_name_in(word: str, source: SourceBody) -> bool:
    """Whether the source's text writes the word with a capital, other than to open a sentence."""
    written = rf"[a-z,] {re.escape(word.title())}\b"
    return not is_common(word) and bool(re.search(written, (source.text or "")[:_REACH]))


def _heading(sentence: Sentence) -> int:
    """Where the Markdown heading above the sentence starts, or -1."""
    start = sentence.place.start
    return (sentence.source.text or "").rfind("\n#", max(start - _REACH, 0), start)


def _are_listed(one: Sentence, other: Sentence) -> bool:
    """Whether two sentences of one source are so close that their writer meant both."""
    return abs(one.place.start - other.place.start) < _OPENING
