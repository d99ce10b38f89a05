"""Whether two sentences speak of one subject, going by their sources, speakers and names."""

from itertools import pairwise

import claimledger.retrieve.discrepancies.vocabulary as vocabulary
from claimledger.model.time import DAY
from claimledger.retrieve.discrepancies.differences import Difference
from claimledger.retrieve.discrepancies.figures import RELATIVE_DAY
from claimledger.retrieve.discrepancies.headers import OPENING, REACH, Header
from claimledger.retrieve.discrepancies.sentences import Sentence
from claimledger.retrieve.discrepancies.tokens import Token, is_common, read_wording

# So many shared tokens are no coincidence, even where the sentences name nobody.
_LONG = 8
_LEAST_UNNAMED = 3
_LEAST_IN_SOURCE = 4


def may_share_subject(one: Sentence, other: Sentence) -> bool:
    """Whether anything but their grammar allows it. This parses neither, so ask it first."""
    a, b = one.source, other.source
    are_turns = bool(a.speaker and b.speaker)
    if are_turns and not (one.header.is_person or other.header.is_person or one.has_digits):
        return False  # an assistant's lists and examples are alike but for a name
    if one.header.entry == other.header.entry:
        return not _are_listed(one, other) and _heading(one) == _heading(other)
    if one.header.name == other.header.name:
        return False
    if are_turns and (one.is_personal or other.is_personal):
        return is_one_speaker(one, other)
    if a.about and b.about:
        if a.about.casefold() != b.about.casefold():
            return False
    elif not has_one_title(one, other) and _are_of_other_articles(one, other):
        return False
    return (
        not _are_siblings(one.header, other.header)
        or _cite_one_record(one, other)
        or one.is_first_person
        or other.is_first_person
    )


def _are_of_other_articles(one: Sentence, other: Sentence) -> bool:
    """Whether each is about what its own title names, and the two titles differ."""
    left, right = one.header, other.header
    if left.topic and right.topic:
        return True
    is_pointed = left.title and right.title and (one.has_pronoun or other.has_pronoun)
    if not (is_pointed or _is_unmentioned(left, right) or _is_unmentioned(right, left)):
        return False
    is_named = one.lead and other.lead and one.lead in other.text and other.lead in one.text
    return not (is_named or _cite_one_record(one, other))


def share_subject(one: Sentence, other: Sentence, found: Difference, *, is_asked: bool) -> bool:
    """Whether two sentences that `may_share_subject`, and differ so, are of one subject.

    `is_asked` means that both bear on one question, which then stands in for a shared title.
    """
    a, b = one.source, other.source
    is_enough = is_asked or len(found.shared) >= _LEAST_UNNAMED
    if (one.is_first_person or other.is_first_person) and (a.speaker or b.speaker):
        return is_one_speaker(one, other) and is_enough and not are_other_days(one, other)
    if a.speaker and b.speaker and not _is_one_talk(one, other, found):
        return False
    if _cite_one_record(one, other):
        return True
    if are_other_days(one, other):
        return False
    is_pointed = _points(one) or _points(other)
    if one.place.source == other.place.source:
        is_telling = _names_its_subject(one, found.shared) or len(found.shared) >= _LEAST_IN_SOURCE
        return is_telling and not is_pointed and found.reason in ("number", "amount", "duration")
    if has_one_title(one, other) or (a.about and b.about):
        return True
    if not _names_its_subject(one, found.shared) and (
        _name_other_parties(one.header, other.header)
        or _have_other_topics(one, other, is_asked=is_asked)
    ):
        return False
    if (is_pointed and a.title and b.title) or _is_of_its_source(one):
        return False
    if is_pointed and not is_asked and (one.place.start or other.place.start):
        return len(found.shared) >= _LONG
    is_named = any(it.kind in ("name", "code") and not is_common(it.word) for it in found.shared)
    return is_enough or is_named or _differ_only_in_a_figure(one, other, found)


def _differ_only_in_a_figure(one: Sentence, other: Sentence, found: Difference) -> bool:
    """Whether two short statements of documents are word for word the same, but for a figure."""
    if one.source.speaker or other.source.speaker or _points(one) or len(found.shared) < 2:
        return False
    sides = zip((one, other), found.spans, strict=True)
    rests = {(it.text[:start], it.text[end:]) for it, (start, end) in sides}
    return len(rests) == 1 and found.reason in ("number", "amount", "duration")


def is_one_speaker(one: Sentence, other: Sentence) -> bool:
    return one.header.voice is not None and one.header.voice == other.header.voice


def _is_one_talk(one: Sentence, other: Sentence, found: Difference) -> bool:
    """Whether two turns can be of one subject. People and assistants say much the same to all."""
    is_one_thread = one.header.thread == other.header.thread
    is_named = _names_its_subject(one, found.shared) or _cite_one_record(one, other)
    if not (one.header.is_person or other.header.is_person):  # an assistant's lists and examples
        is_stated = is_named and one.wording.verb is not None and found.reason != "name"
        return is_stated or (is_one_thread and one.wording.words[0] == "your")
    if is_one_thread or is_one_speaker(one, other):
        return True
    said = (*one.wording.words, *other.wording.words)
    return is_named and vocabulary.SECOND_PERSON.isdisjoint(said)


def _cite_one_record(one: Sentence, other: Sentence) -> bool:
    return not one.records.isdisjoint(other.records)


def are_other_days(one: Sentence, other: Sentence) -> bool:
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


def has_one_title(one: Sentence, other: Sentence) -> bool:
    return bool(one.header.title) and one.header.title == other.header.title


def has_one_name(one: Sentence, other: Sentence) -> bool:
    """Whether they are from two sources with one title, which names a thing: "Kelpworks"."""
    is_apart = one.header.entry != other.header.entry
    return is_apart and has_one_title(one, other) and bool(one.header.title_name)


def _cite_other_records(one: Header, other: Header) -> bool:
    """Whether they open with different records of one kind, as two invoices do."""
    left, right = one.records, other.records
    return any(left[label].isdisjoint(right[label]) for label in left.keys() & right.keys())


def _are_siblings(one: Header, other: Header) -> bool:
    """Whether they are two of a series, as two invoices or two years' reports are."""
    if _cite_other_records(one, other):
        return True
    if one.title == other.title:
        return False
    (words, marks), (other_words, other_marks) = one.series, other.series
    return bool(words and marks and other_marks) and marks != other_marks and words == other_words


def _names_its_subject(sentence: Sentence, shared: list[Token]) -> bool:
    return any(it.kind == "name" and sentence.wording.is_subject(it) for it in shared)


def _is_unmentioned(article: Header, other: Header) -> bool:
    """Whether the first source is an article on something that the other never mentions."""
    return any(word not in other.start for word in article.topic)


def _have_other_topics(one: Sentence, other: Sentence, *, is_asked: bool) -> bool:
    """Whether their sources are about things that the other never mentions."""
    pairs = (one, other.header), (other, one.header)
    return any(_is_unmentioned(own.header, opposite) for own, opposite in pairs) or all(
        any(name not in opposite.start for name in _opening_names(own, subjects_only=is_asked))
        for own, opposite in pairs
    )


def _opening_names(sentence: Sentence, *, subjects_only: bool) -> list[str]:
    """The words of the full names with which its source opens, before the sentence itself."""
    if not sentence.place.start:
        return []
    opening = read_wording(sentence.header.text[: min(sentence.place.start, OPENING)])
    return [
        first.word
        for first, second in pairwise(opening.tokens)
        if first.kind == second.kind == "name" and first.end + 1 == second.start
        if not is_common(first.word) and (opening.is_subject(first) or not subjects_only)
    ]


def _name_other_parties(one: Header, other: Header) -> bool:
    """Whether the titles are alike but for a name: "Tarn lease" and "Wexo lease"."""
    shared = one.title_words & other.title_words
    return bool(shared) and all(
        any(it not in opposite.start and own.writes_as_name(it) for it in own.title_words - shared)
        for own, opposite in ((one, other), (other, one))
    )


def _heading(sentence: Sentence) -> int:
    """Where the Markdown heading above the sentence starts, or -1."""
    start = sentence.place.start
    return sentence.header.text.rfind("\n#", max(start - REACH, 0), start)


def _are_listed(one: Sentence, other: Sentence) -> bool:
    """Whether two sentences of one source are so close that their writer meant both."""
    return abs(one.place.start - other.place.start) < OPENING
