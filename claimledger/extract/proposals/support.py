"""Checks that the sentence around a quote supports the claim that a caller has drawn from it.

The whole sentence is read, so a quote cannot leave out its "not". Denials and hedges are read as
the rules read them, erring towards refusal. It cannot check that the sentence expresses a predicate
for which there are no rules.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import tzinfo

from claimledger.english.dates import periods
from claimledger.english.lexicon import words
from claimledger.errors import InputError
from claimledger.extract.extraction import Span
from claimledger.extract.grammar.syntax.hedges import is_unproven
from claimledger.extract.grammar.syntax.sentences import QUOTED, setting_at
from claimledger.extract.grammar.syntax.units import Dropped
from claimledger.extract.languages import languages_in
from claimledger.extract.proposals import foreign
from claimledger.extract.proposals.cues import CuedStance, cued_stance
from claimledger.extract.proposals.mentions import VALUE, marked_units
from claimledger.model.checks import shown
from claimledger.model.claim_input import LONGEST_VALUE_IN_WORDS
from claimledger.model.claims import Draft
from claimledger.model.names import LEGAL_FORMS, name_key
from claimledger.model.sources import Source
from claimledger.model.time import Time, local_date


def _any_of(listed: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(listed.split())})\b".replace("_", r"\s+"), re.IGNORECASE)


_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b(?:Dr|Mr|Ms|St|No))(?<!\bMrs)(?!(?<=\bno)\.\s+[A-Z]{0,4}[- ]?\d)"
    r"[.!?]+[\"”’)]*\s+(?![a-z\s])"
    r"|[。！？]|\n\s*\n|\n(?=\s*(?:[-*•#]|[A-Z][\w ]{0,30}:))"
)
_FIRST_PERSON = _any_of(
    "I Im Ive Ill(?=_(?:be|have)) Id(?=_(?:like|love|rather)) me my mine myself we us our"
)
_POINTS_BACK = _any_of(
    "he she it they his her its their him them "
    "the_(?:company|firm|group|bank|business|customer|client|applicant|borrower)"
)
_KIN = "|".join(sorted(words("kin", "male_kin", "female_kin") | {"subsidiary", "rival"}))
_ANOTHER = (
    rf"(?:\b(?:(?i:my|our|his|her|their)|(?:[A-Z]\w* )*[A-Z]\w*['’]s)\s+(?:\w+\s+)?(?:{_KIN})s?"
    rf"|^(?:The|An?) (?:{_KIN}) of(?: [A-Z]\w*)+(?! [A-Z]))\b"
)
_CAPITALS = re.compile(r"\b[A-ZÀ-Þ][\w-]*(?: [A-ZÀ-Þ][\w-]*)*")
_TITLES = frozenset("Dr Miss Mr Mrs Ms Sir The".split())
_LABELLED = re.compile(r"\W*\w[\w ()/-]{0,40}:")
_WORD = re.compile(r"[^\s,;:()\[\]](?:\S*[^\s,;:.!?()\[\]])?")
_SENTENCES_BACK = 2
# In characters. A table or a list may run for pages with no full stop.
_REACH = 1000
_ENDED = "give valid_to, or use modality past"


def sentence_around(text: str, span: tuple[int, int]) -> tuple[int, int]:
    """The start and end of the sentence, or sentences, that `span` lies in."""
    ends = [0, *(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]
    return max(at for at in ends if at <= span[0]), min(at for at in ends if at >= span[1])


def check_support(
    draft: Draft,
    source: Source,
    span: tuple[int, int],
    has_value: Callable[[str], bool],
    zone: tzinfo,
    read: Sequence[Draft],
    worded: str | None = None,
) -> None:
    """Raise `InputError`, saying what is lacking, unless the sentence bears out the claim.

    The quote at `span` is known to have the value, or words that it is `worded` in. `read` has the
    claims that the rules drew from the same sentence.
    """
    text = source.text or ""
    start, end = sentence_around(text, span)
    sentence = text[start:end]
    value = worded or draft.value.text
    languages = languages_in(_phrase(value).sub(" ", sentence))
    is_own = _is_speaker(draft.subject.name, source) and foreign.is_about_speaker(
        _phrase(value).sub(" ", sentence), languages
    )
    if not is_own:
        _check_subject(draft.subject.name, source, start, _without_others(sentence, value))
    ruled = _same_fact(draft, read)
    setting = setting_at(text, span[0])
    if setting.is_unsaid:
        raise InputError(
            "the words are code, a comment or struck out, or are unticked, taken back or "
            "part of a prompt; quote some that state it"
        )
    if languages:
        foreign.check_stance(draft, sentence, _phrase(value), languages)
    # A sentence may only seem foreign, by a name such as "MI Labs".
    if not (languages and draft.negated):
        _check_stance(draft, value, source, (start, end), span, has_value, ruled)
    if draft.modality != "hedged" and (setting.is_reply or is_unproven(setting.heading)):
        where = "in a quoted message" if setting.is_reply else f"under {shown(setting.heading)}"
        raise InputError(f"the sentence stands {where}, which hedges it; use modality hedged")
    for name in ("valid_from", "valid_to", "seen_at"):
        time = getattr(draft, name)
        if time and not _is_dated(time, sentence, source, zone):
            raise InputError(
                f"{name} {time.text} is neither in the sentence nor the source's own time; "
                "give it as precisely as the source does, or leave it out"
            )
    for name, qualifier in draft.qualifiers.items():
        if not _phrase(qualifier).search(sentence):
            raise InputError(f"qualifier {shown(name)} is not in the sentence; leave it out")


def _same_fact(draft: Draft, read: Sequence[Draft]) -> list[Draft]:
    """The claims in `read` that have the draft's subject, predicate and value.

    Raises `InputError` if the rules found this value only for another subject, or found the subject
    and value swapped.
    """
    subject, value = name_key(draft.subject.name), name_key(draft.value.text)
    alike = [each for each in read if each.predicate == draft.predicate]
    # A caller's value is untyped under a later built-in name, and the rules' value is typed.
    about = [
        each
        for each in alike
        if each.value.is_compatible(draft.value) or each.value.text == draft.value.text
    ]
    own = set(subject.split())
    named = ((each, set(name_key(each.subject.name).split())) for each in about)
    same = [each for each, name in named if own <= name or own >= name]
    if about and not same:
        raise InputError("the sentence says that of another subject; check who is meant")
    pairs = {(name_key(each.subject.name), name_key(each.value.text)) for each in alike}
    if (value, subject) in pairs and not about:
        raise InputError("the sentence says it the other way round; swap subject and value")
    return same


def _words_of(name: str) -> list[str]:
    return [word for word in name.split() if name_key(word) not in LEGAL_FORMS] or name.split()


def _without_others(sentence: str, value: str) -> str:
    """The sentence with "someone" in place of relatives and the like.

    What "my brother" does is not said of me, unless the value is who he is.
    """
    naming = rf",?\s+(?:(?:is|was)\s+)?(?:(?:called|named)\s+)?{_phrase(value).pattern}"
    return re.sub(rf"{_ANOTHER}(?!(?i:{naming}))(?=,?\s+\w)", "someone", sentence)


def _is_speaker(name: str, source: Source) -> bool:
    return bool(source.speaker) and name_key(source.speaker or "") == name_key(name)


def _check_subject(name: str, source: Source, start: int, sentence: str) -> None:
    """Raise `InputError` unless the sentence names the subject or points back to it."""
    text, title = source.text or "", source.title or ""
    parts = _words_of(name)
    whole = _phrase(" ".join(parts))
    if whole.search(sentence):
        return
    if _is_speaker(name, source) and _FIRST_PERSON.search(QUOTED.sub("", sentence)):
        return

    def has_short(part: str) -> bool:
        """Whether it has a short form of the name: "Ana" or "Ms Roe", but not "Tor Roe"."""
        runs = (set(run.split()) - _TITLES for run in _CAPITALS.findall(part))
        return any(run and run <= set(parts) for run in runs)

    is_known = bool(whole.search(text[:start]) or whole.search(title))
    if is_known and (has_short(sentence) or _LABELLED.match(sentence)):
        return
    recent = " ".join(_SENTENCE_END.split(text[:start].rstrip())[-_SENTENCES_BACK:])
    is_near = whole.search(recent) or whole.search(title) or has_short(recent)
    if not (is_known and is_near and _POINTS_BACK.search(sentence)):
        raise InputError(f"the sentence is not about {shown(name)}; quote one that is")


def _check_stance(
    draft: Draft,
    value: str,
    source: Source,
    around: Span,
    quoted: Span,
    has_value: Callable[[str], bool],
    ruled: Sequence[Draft],
) -> None:
    """Raise `InputError` unless every mention of the value in the sentence bears the claim out."""
    text = source.text or ""
    start, end = max(around[0], quoted[0] - _REACH), min(around[1], quoted[1] + _REACH)
    sentence = text[start:end]
    name = _phrase(" ".join(_words_of(draft.subject.name)))
    subjects = [found.span() for found in name.finditer(sentence)]
    values = [found.span() for found in _phrase(value).finditer(sentence)]
    # "Leeds" in "Leeds United play in Leeds" is the value only once.
    values = [
        it for it in values if not any(a <= it[0] and it[1] <= b for a, b in subjects)
    ] or values
    values = (
        values or list(_respelt(sentence, has_value)) or [(quoted[0] - start, quoted[1] - start)]
    )
    units = marked_units(sentence, subjects, values)
    mentions = [unit for unit in units if unit.anaphor == VALUE]
    if not mentions:
        raise InputError("the value is not in the sentence's own words; quote one that states it")
    for mention in mentions:
        try:
            cued = cued_stance(units, mention, _is_speaker(draft.subject.name, source))
        except Dropped as why:
            raise InputError(
                f"the sentence does not state it, for {why}; quote one that does"
            ) from None
        _check_mention(draft, cued, ruled)


def _respelt(sentence: str, has_value: Callable[[str], bool]) -> Iterator[Span]:
    """The shortest runs of words that mean the value, as "$5m" does USD 5,000,000."""
    run: list[Span] = []
    for word in _WORD.finditer(sentence):
        run = [*run[1 - LONGEST_VALUE_IN_WORDS :], word.span()]
        if has_value(sentence[run[0][0] : word.end()]):
            yield next(
                (at, word.end()) for at, _ in reversed(run) if has_value(sentence[at : word.end()])
            )
            run = []


def _check_mention(draft: Draft, cued: CuedStance, ruled: Sequence[Draft]) -> None:
    """Raise `InputError` if the claim's denial or modality does not fit one mention's stance.

    `ruled` has the claims that the rules drew from the sentence on this very fact.
    """
    stance, is_hedged = cued.stance, draft.modality == "hedged"
    is_over = draft.modality == "past" or draft.valid_to is not None
    if stance.negated and not draft.negated and not (stance.lapsed and is_over):
        raise InputError(f"the sentence denies it ({shown(cued.denial)}); propose it as negated")
    is_denied = stance.negated or cued.is_averse or any(each.negated for each in ruled)
    # A rule knows which verb is denied: not the first in "I live in Leeds, which I don't like".
    holds = [it.modality == "stated" and not (it.negated or it.valid_to) for it in ruled]
    if draft.negated and (not is_denied or (holds and all(holds))):
        raise InputError("the sentence does not deny it; leave out negated")
    if stance.hedged and not is_hedged:
        raise InputError(f"the sentence hedges it ({shown(cued.hedge)}); use modality hedged")
    if stance.former and not (is_over or draft.negated or is_hedged):
        raise InputError(f"the sentence says that it is over ({shown(cued.ending)}); {_ENDED}")
    # A rule knows what its verb means: that "is moving" is not done, and "lived" is over.
    if ruled and not is_hedged and all(each.modality == "hedged" for each in ruled):
        raise InputError("the sentence hedges it; use modality hedged")
    is_timeless = not (is_over or is_hedged or draft.negated or draft.valid_from or draft.seen_at)
    if ruled and is_timeless and all(each.modality == "past" or each.negated for each in ruled):
        raise InputError(f"the sentence does not say that it still holds; {_ENDED}")


def _is_dated(time: Time, sentence: str, source: Source, zone: tzinfo) -> bool:
    """Whether a time is the source's own, or that of a date in the sentence.

    It may be vaguer than those, but not more precise.
    """
    said = source.time
    if said and time.earliest <= said.earliest and said.end <= time.end:
        return True
    today = local_date(said.earliest, zone) if said and not said.is_window else None
    first, last = local_date(time.earliest, zone), local_date(time.end - 1, zone)
    for period in periods(sentence, today):
        if period.start and period.end and time.precision != "instant":
            days = (period.start.toordinal(), period.end.toordinal() - 1)
            inside = [first.toordinal() <= day <= last.toordinal() for day in days]
            if all(inside) or (period.kind == "range" and any(inside)):
                return True
    return False


def _phrase(text: str) -> re.Pattern[str]:
    spelling = r"\s+".join(map(re.escape, text.split()))
    # Words in a script that has no spaces may touch any letter or digit.
    before, after = ("[a-z0-9À-ɏ]" if it < "\u0e00" else "(?!)" for it in (text[:1], text[-1:]))
    return re.compile(rf"(?<!{before}){spelling}(?!{after})", re.IGNORECASE)
