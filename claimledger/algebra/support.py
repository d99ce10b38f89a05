"""Whether the words around a quote bear out the claim that someone has drawn from it.

The whole sentence is read, so a quote cannot leave its "not" behind. This goes by English cue
words, and errs towards refusing. What the predicate means is beyond it.
"""

import re
from collections.abc import Callable, Iterable
from datetime import tzinfo

from claimledger.algebra.checks import shown
from claimledger.algebra.claims import Draft
from claimledger.algebra.dates import periods
from claimledger.algebra.names import LEGAL_FORMS, name_key
from claimledger.algebra.sources import Source
from claimledger.algebra.time import Time, local_date
from claimledger.errors import InputError


def _cues(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words.split())})\b".replace("_", r"\s+"), re.IGNORECASE)


_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b(?:Dr|Mr|Ms|St|No))(?<!\bMrs)[.!?]+[\"”’)]*\s+(?![a-z\s])"
    r"|[。！？]|\n\s*\n|\n(?=\s*(?:[-*•#]|[A-Z][\w ]{0,30}:))"
)
_CLAUSE_END = re.compile(
    r";|,(?=\s+(?:and\s+)?not\b)|,\s+and\b|^\W*No,|\b(?:but|although|though|whereas|because)\b"
    r"|\band(?=\s+(?:I|we|he|she|it|they|now|do|does|did|is|am|has|have)\b)"
)
_DENIAL = _cues(
    r"not(?!_(?:only|just)) never no(?!\.) neither nor cannot \w+n['’]t den(?:y|ies|ied) false "
    "untrue wrong(?:ly)? incorrect(?:ly)?"
)
# These deny a verb such as "like" without a word of negation, so they allow either polarity.
_AVERSION = _cues("hate[sd]? dislike[sd]? avoids? detests? without")
_HEDGE = _cues(
    r"(?-i:may) might could would should (?-i:will) \w+['’]ll shall maybe perhaps possibly "
    "probably likely reportedly allegedly apparently supposedly rumou?r(?:s|ed)? "
    "(?:plan|hope|want|intend|expect|aim)(?:s|ed|ning|ing)?_to (?:going|set|about|is_due)_to "
    "considering thinking thinks?(?!.tank) believe[sd]? doubts? wish(?:es)?"
)
_CONDITION = _cues("if unless whether suppose supposing imagine assuming provided_that")
_OVER = _cues(
    "used_to former(?:ly)? previously ex no_longer any_?more resigned retired stepped_down "
    r"(?:left|quit|(?:moved|moving)_(?:away_from|out_of|from))(?=\s+(?:the\s+)?VALUE)"
)
_FIRST_PERSON = _cues("I me my mine myself we us our")
_POINTS_BACK = _cues(
    "he she it they his her its their him them "
    "the_(?:company|firm|group|bank|business|customer|client|applicant|borrower)"
)
_ANOTHER = (
    r"\b(?:(?i:my|our|his|her|their)|(?:[A-Z]\w* )*[A-Z]\w*['’]s)\s+(?:\w+\s+)?"
    r"(?:brother|sister|mother|father|mum|mom|dad|parent|son|daughter|child|wife|husband|partner"
    r"|(?:girl|boy)?friend|colleague|boss|neighbou?r|cousin|aunt|uncle|subsidiary|rival)s?\b"
)
_CAPITALS = re.compile(r"\b[A-ZÀ-Þ][\w-]*(?: [A-ZÀ-Þ][\w-]*)*")
_TITLES = frozenset("Dr Miss Mr Mrs Ms Sir The".split())
_INNER_NAME = re.compile(r"(?<=[\w,] )[\"“]?[A-Z][a-z]+\b")
_ASIDE = re.compile(r"\(([^()]*VALUE[^()]*)\)")
_LABELLED = re.compile(r"\W*\w[\w ()/-]{0,40}:")
_SENTENCES_BACK = 2


def sentence_around(text: str, span: tuple[int, int]) -> tuple[int, int]:
    ends = [0, *(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]
    return max(at for at in ends if at <= span[0]), min(at for at in ends if at >= span[1])


def check_support(
    draft: Draft,
    source: Source,
    span: tuple[int, int],
    has_value: Callable[[str], bool],
    zone: tzinfo,
) -> None:
    """Raises `InputError` with what is lacking. The quote at `span` is known to have the value."""
    text = source.text or ""
    start, end = sentence_around(text, span)
    sentence = text[start:end]
    _check_subject(draft.subject.name, source, start, _without_others(sentence, draft.value.text))
    # A name is no cue, though it be "No Limits Ltd" or "Will Mead".
    plain = _phrase(" ".join(_words_of(draft.subject.name))).sub("SUBJECT", sentence)
    plain = _phrase(draft.value.text).sub("VALUE", plain)
    if re.search(r"[?？]\W*$", plain):
        raise InputError("the sentence is a question; quote one that states the claim")
    if cue := _CONDITION.search(plain):
        raise InputError(f"the sentence is under a condition ({shown(cue[0])}); quote a plain one")
    if aside := _ASIDE.search(plain):
        plain = aside[1]
    clauses = [each for each in _CLAUSE_END.split(plain) if "VALUE" in each or has_value(each)]
    for clause in clauses or [plain]:
        _check_stance(draft, _INNER_NAME.sub("Name", clause))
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


def check_against(draft: Draft, read: Iterable[Draft]) -> None:
    """The rules may have `read` the same sentence, and found that it is about someone else."""
    subject, value = name_key(draft.subject.name), name_key(draft.value.text)
    alike = [each for each in read if each.predicate == draft.predicate]
    about = {name_key(each.subject.name) for each in alike if each.value.is_compatible(draft.value)}
    own = set(subject.split())
    if about and not any(own <= set(it.split()) or own >= set(it.split()) for it in about):
        raise InputError("the sentence says that of another subject; check who is meant")
    pairs = {(name_key(each.subject.name), name_key(each.value.text)) for each in alike}
    if (value, subject) in pairs and not about:
        raise InputError("the sentence says it the other way round; swap subject and value")


def _words_of(name: str) -> list[str]:
    return [word for word in name.split() if name_key(word) not in LEGAL_FORMS] or name.split()


def _without_others(sentence: str, value: str) -> str:
    """What "my brother" does is not said of me, unless the value is who he is."""
    naming = rf",?\s+(?:(?:is|was)\s+)?(?:(?:called|named)\s+)?{_phrase(value).pattern}"
    return re.sub(rf"{_ANOTHER}(?!(?i:{naming}))(?=,?\s+\w)", "someone", sentence)


def _check_subject(name: str, source: Source, start: int, sentence: str) -> None:
    text, title = source.text or "", source.title or ""
    words = _words_of(name)
    whole = _phrase(" ".join(words))
    if whole.search(sentence):
        return
    is_speaker = bool(source.speaker) and name_key(source.speaker or "") == name_key(name)
    if is_speaker and _FIRST_PERSON.search(sentence):
        return

    def has_short(part: str) -> bool:
        """As "Ana" and "Ms Roe" are for Ana Roe, and "Tor Roe" is not."""
        runs = (set(run.split()) - _TITLES for run in _CAPITALS.findall(part))
        return any(run and run <= set(words) for run in runs)

    is_known = bool(whole.search(text[:start]) or whole.search(title))
    if is_known and (has_short(sentence) or _LABELLED.match(sentence)):
        return
    recent = " ".join(_SENTENCE_END.split(text[:start].rstrip())[-_SENTENCES_BACK:])
    is_near = whole.search(recent) or whole.search(title) or has_short(recent)
    if not (is_known and is_near and _POINTS_BACK.search(sentence)):
        raise InputError(f"the sentence is not about {shown(name)}; quote one that is")


def _check_stance(draft: Draft, clause: str) -> None:
    denial, over = _DENIAL.search(clause), _OVER.search(clause)
    is_over = draft.modality == "past" or draft.valid_to is not None
    if denial and not draft.negated and not (over and is_over):
        raise InputError(f"the sentence denies it ({shown(denial[0])}); propose it as negated")
    if draft.negated and not (denial or _AVERSION.search(clause)):
        raise InputError("the sentence does not deny it; leave out negated")
    if (hedge := _HEDGE.search(clause)) and draft.modality != "hedged":
        raise InputError(f"the sentence hedges it ({shown(hedge[0])}); use modality hedged")
    if over and not (is_over or draft.negated or draft.modality == "hedged"):
        raise InputError(
            f"the sentence says that it is over ({shown(over[0])}); "
            "give valid_to, or use modality past"
        )


def _is_dated(time: Time, sentence: str, source: Source, zone: tzinfo) -> bool:
    """A time may be vaguer than the source's, but not more precise."""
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
    return re.compile(rf"(?<![a-z0-9À-ɏ]){spelling}(?![a-z0-9À-ɏ])", re.IGNORECASE)
