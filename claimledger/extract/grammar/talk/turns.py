"""Collects the sentences of one speaker's turn, and adds their claims to those of the grammar."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from datetime import date, tzinfo

from msgspec.structs import replace

from claimledger.english.lexicon import words
from claimledger.errors import InputError
from claimledger.extract.grammar.dates import Calendar, When
from claimledger.extract.grammar.names.name_kinds import read_name
from claimledger.extract.grammar.syntax.sentences import Sentence
from claimledger.extract.grammar.talk.answers import answered, changed_topics, start_of_answer
from claimledger.extract.grammar.talk.asides import asides
from claimledger.extract.grammar.talk.caveats import Reading, has_caveat
from claimledger.extract.grammar.talk.changes import Setting
from claimledger.extract.grammar.talk.clauses import Heard, clause_end, clauses, moods
from claimledger.extract.grammar.talk.contacts import contacts
from claimledger.extract.grammar.talk.findings import PREVIOUS, Finding
from claimledger.extract.grammar.talk.fragments import fragments
from claimledger.extract.grammar.talk.frames import disowned
from claimledger.extract.grammar.talk.introductions import introductions
from claimledger.extract.grammar.talk.labels import labelled
from claimledger.extract.grammar.talk.letters import is_anothers_letter
from claimledger.extract.grammar.talk.moves import is_custom, moves
from claimledger.extract.grammar.talk.phrases import Phrase, personal_name
from claimledger.extract.grammar.talk.preferences import preferences
from claimledger.extract.grammar.talk.profile import denials, profile
from claimledger.extract.grammar.talk.utterances import CONTACTS, MARKS, Utterance
from claimledger.extract.kinds import ORG
from claimledger.extract.regexes import regex
from claimledger.extract.rules.book import Rulebook
from claimledger.model.claims import Draft, is_within
from claimledger.model.names import name_key
from claimledger.model.reserved import BUILT_IN, RESERVED_PREDICATES, is_attribute
from claimledger.model.sources import Source
from claimledger.model.time import DAY, Time
from claimledger.model.values import typed_value
from claimledger.results import Entity, FrozenMap

_MACHINES = ("assistant", "bot", "system", "ai")
_FIRST_PERSON = frozenset(["i", "my", "me"])
# Only one address or town holds at once, so a new one ends the last with no more said.
_SINGLE = ("address", "residence")
_LONGEST_QUOTE = 400
# How many sentences on each side may tell that a value is new, or whose it is.
_NEAR = 2
# An ending that names no value is news for this long.
_RECENT = 366 * DAY
# "Tom: I have asthma", or "She wrote: I ...". From there on, "I" may be anyone.
_HANDOVER = regex(r"\W*(?:[\d:]+\W+)?((?:[^\W\d]+[ .]*){1,4}):(?:\s|$)")
_RETORT = "but (i|we) (do|am|are|have) [not] ."
_YEAR = regex(r"\d{4}")
_NUMERIC_DATE = regex(r"\b\d\d?[/.-]\d\d?[/.-]\d{4}\b")
# What someone moves to for these is a supplier, and no town.
_SERVICE = regex(
    r"\bfor (?:my|our|the) (?!job|work|family|studies|degree|kids|wife|husband|partner)"
    r"|\b(?:app|role)\b"
)


class Turn:
    """What the speaker of a source says of themselves. `written` is its day or instant."""

    def __init__(self, source: Source, written: Time | None, today: date | None, zone: tzinfo):
        self._source, self._written = source, written
        self._today, self._zone = today, zone
        self._heard: list[Heard] = []
        # The offset of "My dad says:", after which the grammar's "I" is not the speaker either.
        self._relayed_from: int | None = None
        speaker = source.speaker or ""
        self._is_listening = (
            source.origin in ("user", "document")
            and speaker.lower() not in ("", *_MACHINES)
            and not read_name(speaker)[0] <= ORG
        )

    def hear(self, sentence: Sentence) -> None:
        """Keep the next sentence, unless it is someone else's."""
        if not self._is_listening or sentence.is_reply:
            return
        label = _HANDOVER.match(sentence.text) if ":" in sentence.text else None
        if label and self._is_another_voice(label[1]):
            self._is_listening = False
            if label[1].lower().split()[-1] in {"says", "said", *words("other_people")}:
                self._relayed_from = sentence.start if self._source.origin == "user" else None
            return
        if not (said := Utterance(sentence.text, sentence.start)):
            return
        mood = moods(said)
        if sentence.quotes:
            for index, (start, _) in enumerate(said.spans):
                if sentence.is_quoted(sentence.start + start):
                    mood[index] = "supposed"
        self._heard.append(Heard(said, mood))

    def _is_another_voice(self, label: str) -> bool:
        parts = label.lower().split()
        if name_key(label) == name_key(self._source.speaker or "") or "i" in parts:
            return False
        is_person = parts[0] in words("given_names", "male_names", "female_names")
        return is_person or parts[-1] in words("voices", "other_people")

    def added_to(self, drafts: list[Draft], book: Rulebook) -> list[Draft]:
        """The grammar's claims with the turn's own. One that both have is given once."""
        name = self._source.speaker or ""
        if (start := self._relayed_from) is not None:
            drafts = [
                it
                for it in drafts
                if not it.span or it.span[1] <= start or name_key(it.subject.name) != name_key(name)
            ]
        if not self._heard:
            return drafts
        own = (it.subject for it in drafts if name_key(it.subject.name) == name_key(name))
        subject = next(own, Entity(name))
        drafts = [self._as_typed(it) for it in drafts if not self._is_supplier(it, subject)]
        turn = [it.said for it in self._heard]
        for (said, mood), indexes in zip(self._heard, disowned(turn), strict=True):
            for index in indexes:
                mood[index] = "supposed"
            if indexes:
                drafts = [
                    it for it in drafts if it.subject != subject or not _is_among(it, said, indexes)
                ]
        others = (it for it in drafts if it.subject != subject and it.predicate != "located_in")
        first_other = min((it.span[0] for it in others if it.span), default=None)
        for said, found in _without_repeats(list(self._findings(first_other))):
            if _may_claim(found, book) and (draft := self._draft(said, found, subject)):
                _merge(drafts, draft, found, said)
        is_letter = bool(drafts) and is_anothers_letter(turn, name)
        return [it for it in drafts if it.subject != subject or not self._has_caveat(it, is_letter)]

    def _has_caveat(self, draft: Draft, is_letter: bool) -> bool:
        start, end = draft.span or (0, 0)
        at = bisect_right(self._heard, start, key=lambda it: it.said.offset) - 1
        if at < 0 or draft.modality != "stated":
            return False
        said, begins, written = self._heard[at].said, draft.valid_from, self._written
        if start >= said.offset + len(said.text):
            return False
        return has_caveat(
            Reading(
                draft.predicate,
                _words_of(draft.value.text, said, start, end),
                negated=draft.negated or bool(draft.valid_to and said.has("left|quit")),
                is_change=bool(begins or draft.valid_to),
                ends_others="ends" in draft.qualifiers,
                is_dated_ahead=bool(begins and written and begins.earliest > written.latest),
                before=[it.said for it in self._heard[max(0, at - _NEAR) : at]],
                after=[it.said for it in self._heard[at + 1 : at + _NEAR + 1]],
                asked=self._source.asked or "",
                is_anothers_letter=is_letter,
            )
        )

    def _as_typed(self, draft: Draft) -> Draft:
        """An attribute with its whole "12/05/2025", of which only the year is certain as a date."""
        if not (is_attribute(draft.rule) and draft.span and _YEAR.fullmatch(draft.value.text)):
            return draft
        typed = _NUMERIC_DATE.search(self._source.text or "", *draft.span)
        is_cut = typed and typed[0].endswith(draft.value.text)
        return replace(draft, value=typed_value("text", typed[0])) if typed and is_cut else draft

    def _is_supplier(self, draft: Draft, subject: Entity) -> bool:
        """Whether the grammar took "I've moved to Zapp for my broadband" for a new town or job."""
        if draft.subject != subject or draft.predicate not in ("residence", "employer"):
            return False
        start, end = draft.span or (0, 0)
        if draft.predicate == "employer":
            at = bisect_right(self._heard, start, key=lambda it: it.said.offset) - 1
            near = [it.said for it in self._heard[max(0, at - _NEAR) : at + _NEAR + 1]]
            return at >= 0 and is_custom(draft.value.text, self._heard[at].said, near)
        if draft.confidence == 100:
            return False
        if draft.value.text.lower() in words("suppliers"):
            return True
        is_town = draft.value.text.lower() in words("towns")
        return not is_town and bool(_SERVICE.search(self._source.text or "", start, end))

    def _findings(self, first_other: int | None) -> Iterator[tuple[Utterance, Finding]]:
        """`first_other` is the offset of the grammar's first claim about anyone else."""
        text, has_others = self._source.text or "", False
        is_chat = self._source.origin == "user" or self._source.thread is not None
        changing: tuple[str, ...] = ()
        if asked := self._source.asked:
            turn = [it.said for it in self._heard[: _NEAR + 1]]
            changing = changed_topics(asked, turn)
            said = next((it for it in turn if start_of_answer(it) < len(it)), turn[0])
            yield from ((said, each) for each in answered(asked, said, turn))
        for number, heard in enumerate(self._heard):
            said, mood = heard
            # With no "I", "Moved to Leeds" or "Phone: ..." may be a note about someone else.
            is_note = first_other is not None and first_other < said.offset + len(said.text)
            is_chat = is_chat and not _opens_with_name(said)
            if (is_note or not is_chat) and _FIRST_PERSON.isdisjoint(said.words):
                continue
            near = self._heard[max(0, number - _NEAR) : number + _NEAR + 1]
            typed = text[max(0, said.offset - 200) : said.offset + len(said.text)]
            own = list(clauses(said, mood))
            is_alone = is_chat and not has_others
            has_others |= not words("other_people").isdisjoint(said.words) or "your" in said.words
            setting = Setting(heard, near, typed, changing if number <= _NEAR else ())
            found = (
                *contacts(setting),
                *moves(setting, own),
                *profile(said, own),
                *denials(said, mood),
                *asides(said, mood, own),
                *labelled(said, mood, has_others=has_others),
                *preferences(said, mood),
                *(fragments(heard) if is_alone else ()),
                *(introductions(heard) if is_chat else ()),
            )
            yield from ((said, each) for each in found)

    def _draft(self, said: Utterance, found: Finding, subject: Entity) -> Draft | None:
        written = self._written
        start = self._start(said, found) if found.is_change else None
        if found.is_change and found.negated and start is None:
            return None
        try:
            if found.predicate == "date_of_birth":
                if not (born := self._birth(said, found.at)):
                    return None
                value, written = typed_value("date", born), None
            else:
                is_name = found.predicate in RESERVED_PREDICATES and found.value != PREVIOUS
                value = typed_value("entity" if is_name else "text", found.value)
        except InputError:
            return None
        is_single = found.predicate in _SINGLE and not found.negated
        qualifiers = {"ends": found.ends if start and not is_single else None, "line": found.line}
        is_over = start and written and (start == written or start.latest <= written.earliest)
        is_seen = written and not is_over and is_within(written, start, None)
        return Draft(
            subject=subject,
            predicate=found.predicate,
            value=value,
            negated=found.negated,
            valid_from=start,
            seen_at=written if is_seen else None,
            qualifiers=FrozenMap((key, it) for key, it in qualifiers.items() if it),
            rule=_rule(found),
            span=_quote(said, found.at),
        )

    def _dates(self, text: str) -> list[When]:
        return Calendar(self._today, self._zone).dates(text)

    def _birth(self, said: Utterance, at: int) -> str:
        """The date of birth at `at`, or "". One with no year is only a birthday."""
        text = "born on " + said.text[said.spans[at][0] :]
        when = next(iter(self._dates(text)), None)
        return when.time.text if when and when.time and not when.coming and when.start < 9 else ""

    def _start(self, said: Utterance, found: Finding) -> Time | None:
        """When a change came about: at the date in its clause, or else by the time of writing."""
        written = self._written
        first = next((at for at in range(found.at, 0, -1) if said.word(at - 1) in (",", "and")), 0)
        last = clause_end(said, found.at + 1)
        start, end = said.spans[first][0], said.spans[min(last, len(said)) - 1][1]
        dates = (it for it in self._dates(said.text) if start <= it.start < end)
        when = next((it for it in dates if it.time and it.role in ("at", "from", "as_of")), None)
        time = when and ((when.preposition in ("from", "starting") and when.near) or when.time)
        if not (when and time and written):
            return time or written
        # "Last week" may be known only to the year, which could not be put after anything in it.
        if _is_rough(time, written) and not _YEAR.search(said.text, when.start, when.end):
            return written
        is_stale = found.value == PREVIOUS and written.earliest - time.latest > _RECENT
        return None if is_stale else time


def _words_of(value: str, said: Utterance, start: int, end: int) -> Phrase:
    """The words that spell a value between two offsets of the source. It is empty if none do."""
    if exact := [at for at, it in said.contacts.items() if it == value]:
        return Phrase(said, exact[0], exact[0] + 1)
    spelling = rf"(?<!\w){re.escape(value)}(?!\w)"
    found = re.search(spelling, said.text[start - said.offset : end - said.offset], re.IGNORECASE)
    if not found:
        return Phrase(said, 0, 0)
    first, last = (start - said.offset + it for it in found.span())
    return Phrase(
        said,
        bisect_right(said.spans, first, key=lambda it: it[1]),
        bisect_left(said.spans, last, key=lambda it: it[0]),
    )


def _is_among(draft: Draft, said: Utterance, indexes: set[int]) -> bool:
    """Whether one of the grammar's claims was read from these words of a sentence."""
    start, end = draft.span or (0, 0)
    if end <= said.offset or said.offset + len(said.text) <= start:
        return False
    # The grammar has seen through "you say I live in Leeds, but I don't" for itself.
    if draft.modality != "stated" or (said.has(_RETORT) and draft.negated == said.has("not .")):
        return False
    inside, outside = (
        " ".join(said.contacts.get(at) or said.typed(at, at + 1) for at in part).lower()
        for part in (sorted(indexes), (at for at in range(len(said)) if at not in indexes))
    )
    value = draft.value.text.lower()
    # A date or a sum is not spelt as it was typed, so it goes with the "I" or "my" before it.
    is_only_voice = all(at in indexes for at, it in enumerate(said.words) if it in _FIRST_PERSON)
    has_voice = not _FIRST_PERSON.isdisjoint(said.words)
    return value not in outside and (value in inside or (has_voice and is_only_voice))


def _opens_with_name(said: Utterance) -> bool:
    """Whether a sentence is about someone whom it names, as "Ida Lund rang" and "Name: Ida" are."""
    at = said.skip(0, "[full|customer|patient|client] (name|customer|patient|client) :")
    if at or not (name := personal_name(said, 0)):
        return bool(at)
    return name.is_named and said.word(name.end) not in (*MARKS, "here", "speaking")


def _is_rough(time: Time, moment: Time) -> bool:
    """Whether a time is a year that has this day or instant in it."""
    is_year = time.latest - time.earliest > 31 * DAY
    return is_year and not moment.is_window and time.earliest <= moment.earliest < time.latest


def _without_repeats(found: list[tuple[Utterance, Finding]]) -> Iterator[tuple[Utterance, Finding]]:
    """Each value once, and no ending of all earlier values where a new value does as much."""
    starts = (it for _, it in found if it.is_change and not it.negated)
    replaced = {it.predicate for it in starts if it.ends or it.predicate in _SINGLE}
    seen = set()
    for said, each in sorted(found, key=lambda pair: not pair[1].is_change):
        key = (each.predicate, each.value.lower(), each.negated)
        is_needless = each.negated and each.is_change and each.predicate in replaced
        if key not in seen and not (is_needless and each.predicate in RESERVED_PREDICATES):
            seen.add(key)
            yield said, each


def _rule(found: Finding) -> str:
    if is_attribute(found.rule):
        return found.rule
    prefix = "" if found.predicate in RESERVED_PREDICATES else BUILT_IN
    return f"{prefix}{found.predicate}.{found.rule}"


def _may_claim(found: Finding, book: Rulebook) -> bool:
    """Whether a finding's predicate is free for it: a ledger's pack may have taken the name."""
    if is_attribute(found.rule):
        return found.predicate not in book.predicates
    return book.is_built_in(found.predicate)


def _quote(said: Utterance, at: int) -> tuple[int, int]:
    """The span of the sentence or, if it is long, of the words around `at`."""
    if len(said.text) <= _LONGEST_QUOTE:
        return said.offset, said.offset + len(said.text)
    start, end = said.spans[max(0, at - 8)][0], said.spans[min(len(said) - 1, at + 12)][1]
    return said.offset + start, said.offset + end


def _merge(drafts: list[Draft], new: Draft, found: Finding, said: Utterance) -> None:
    """Add a claim, or else tell the grammar's claim of the same words that it reports a change."""
    for index, old in enumerate(drafts):
        if not _is_same(old, new):
            continue
        is_start = found.is_change and not new.negated and said.has("as (of|from)")
        is_end = new.negated and found.ends and new.predicate in CONTACTS and not old.negated
        # The grammar takes "As of May I work for Orrin" to tell of the past, and "I closed my
        # email ana@x.com" to give an address.
        if not old.valid_to and (
            is_start if old.modality == "past" else is_end and old.modality == "stated"
        ):
            drafts[index] = new
            return
        if old.modality != "stated" or old.negated != new.negated or old.valid_to:
            if new.negated and found.ends and old.modality != "hedged" and old.valid_to:
                continue  # it ends only the value that is spelt just so
            return
        if new.predicate == "job_title" and len(new.value.text) > len(old.value.text):
            old = replace(old, value=new.value)  # "HGV driver", of which the grammar knows the noun
        start, seen = old.valid_from, old.seen_at
        if found.is_change and new.valid_from and (not start or _is_rough(start, new.valid_from)):
            start, seen = new.valid_from, new.seen_at
        elif start and start == new.valid_from:
            seen = seen or new.seen_at
        qualifiers = FrozenMap(sorted({**old.qualifiers, **new.qualifiers}.items()))
        drafts[index] = replace(old, valid_from=start, seen_at=seen, qualifiers=qualifiers)
        return
    drafts.append(new)


def _is_same(old: Draft, new: Draft) -> bool:
    is_renamed = is_attribute(old.rule) and new.value.type == "text"
    if old.subject != new.subject or not (old.predicate == new.predicate or is_renamed):
        return False
    (start, end), (new_start, new_end) = old.span or (0, 0), new.span or (0, 0)
    first, second = old.value.text.lower(), new.value.text.lower()
    is_near = start < new_end and new_start < end
    is_own = old.rule == new.rule and first != second
    return is_near and not is_own and (first in second or second in first)
