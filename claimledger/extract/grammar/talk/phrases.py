"""The short phrases that are values: a noun phrase, a sum, a code, a name, a job, an illness."""

from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.extract.grammar.talk.findings import Finding
from claimledger.extract.grammar.talk.utterances import MARKS, Utterance
from claimledger.extract.regexes import regex

GIVEN = ("given_names", "male_names", "female_names")
_LONGEST = 5
_ROUGHLY = "about|around|roughly|approximately|approx|nearly|almost|just (over|under)|over|under"
_SUM = regex(r"[$£€]\d[\d,.]*[km]?|\d[\d.]*k|\d{1,3}(?:,\d{3})+|\d{3,7}")
_RATE = "(a|an|per|every|each|/) (year|annum|month|week|hour|day|fortnight)|pa|pcm|annually|monthly"
_CODE = regex(r"#?(?=.*\d)[a-z\d][a-z\d/_.-]*")


class Phrase(NamedTuple):
    """Some words of an utterance. It is false if there are none."""

    said: Utterance
    start: int
    end: int

    def __bool__(self) -> bool:
        return self.end > self.start

    @property
    def words(self) -> list[str]:
        return self.said.words[self.start : self.end]

    @property
    def text(self) -> str:
        return self.said.typed(self.start, self.end)

    @property
    def is_named(self) -> bool:
        return any(map(self.said.has_capital, range(self.start, self.end)))

    @property
    def is_judged(self) -> bool:
        return not words("judging_words").isdisjoint(self.words)

    def ends_in(self, *classes: str) -> bool:
        """Whether its last word, or its last two or more, are in one of these classes."""
        end = self.end - (self.said.word(self.end - 1) == "'s")
        return any(self.said.plain(at, end) in words(*classes) for at in range(self.start, end))

    def found(self, predicate: str, rule: str) -> Finding:
        return Finding(predicate, self.text, rule, self.start)


def phrase(said: Utterance, start: int) -> Phrase:
    """The noun phrase at `start`, without its article. It is empty if it runs on too long."""
    start += said.word(start) in ("a", "an", "the")
    end, stops = start, words("phrase_ends")
    while (word := said.word(end))[:1].isalnum() or word[:1] in ("$", "£", "€", "'", "&"):
        is_initials = word in ("it", "us") and said.typed(end, end + 1).isupper()
        is_within = word == "plus" and said.has_capital(end) and end > 0
        is_within |= word == "only" and said.word(end - 1) == "sim"
        is_within |= word == "at" and said.plain(end - 1, end + 2) == "stay at home"
        if word in stops and not (is_initials or is_within):
            break
        end += 1
    return Phrase(said, start, end if end - start <= _LONGEST else start)


def listed(said: Utterance, start: int) -> list[Phrase]:
    """The phrases of a list such as "nuts, sesame and latex". A clause after it is no item."""
    items: list[Phrase] = []
    while item := phrase(said, said.skip(start, "both|also|just|only|all")):
        is_closed = said.word(item.end) in MARKS or said.after(item.end, "and|or|too|though|as|but")
        is_verb = item.words[0] in words("talk_verbs", "interjections")
        if items and (is_verb or not is_closed or len(item.words) > 2):
            break
        items.append(item)
        if not (start := said.after(item.end, "(, [and|or]|and|or) [to]|/")):
            break
    return items


def amount(said: Utterance, start: int) -> Phrase:
    """A sum of money with its rate, such as "about 42k a year"."""
    at = said.skip(start, _ROUGHLY)
    is_spelt = said.after(at, "# (grand|thousand|k|pounds|quid|dollars|bucks|euros)")
    if not (is_spelt or _SUM.fullmatch(said.word(at))):
        return Phrase(said, start, start)
    return Phrase(said, start, said.skip(is_spelt or at + 1, _RATE))


def code(said: Utterance, start: int) -> Phrase:
    """A reference such as "HP-5520931" or "QQ 12 34 56 C"."""
    end = start
    while end - start < 6:
        word = said.word(end)
        is_letters = 0 < len(word) <= 3 and word.isalpha() and said.typed(end, end + 1).isupper()
        if not (_CODE.fullmatch(word) or word == "<phone>" or (is_letters and word != "i")):
            break
        end += 1
    found = Phrase(said, start, end)
    is_code = found and len(found.text) > 3 and any(map(str.isdigit, found.text))
    is_measure = said.word(end) in words("units_of_time") or said.word(end) == "times"
    return found if is_code and not is_measure else Phrase(said, start, start)


def personal_name(said: Utterance, start: int, *, is_expected: bool = False) -> Phrase:
    """A person's name. Unless one `is_expected`, it must start with a title or a given name."""
    first = said.skip(start, "(mr|mrs|ms|miss|mx|dr) [.]")
    end = first
    while end - first < 4 and _may_be_name(said, end, first, is_expected):
        end += 1
    if end == first:
        return Phrase(said, start, start)
    is_known = first > start or said.word(first) in words(*GIVEN)
    is_full = end - first > 1 and said.has_capital(first) and not _is_common(said, first, end)
    if said.word(end) == "'s" or not (is_expected or is_known or is_full):
        return Phrase(said, start, start)
    # With no capital and no known name, "my name is writen badly" has only its end to go by.
    if not (is_known or said.has_capital(first) or said.after(end, ".|$phrase_ends|#|dob|born")):
        return Phrase(said, start, start)
    return Phrase(said, start, end)


def is_ordinary(word: str) -> bool:
    """Whether a word is an everyday one, and so is unlikely to name a person or a medicine."""
    stems = {word, *(word.removesuffix(it) for it in ("s", "d", "ed", "ing", "ly"))}
    return not words("common_words", "no_answers", "talk_verbs", "commands").isdisjoint(stems)


def _may_be_name(said: Utterance, index: int, first: int, is_expected: bool) -> bool:
    word = said.word(index)
    if not word[:1].isalpha() or word in words("phrase_ends", "interjections"):
        return False
    if word in words("name_faults"):
        return False
    if said.has_capital(first):
        return said.has_capital(index)
    if index == first and is_expected and word in words(*GIVEN):
        return True
    is_word = word in words("common_words", "talk_verbs", "no_answers") or word.endswith(
        ("ing", "ed")
    )
    return index - first < 2 + is_expected and not is_word


def _is_common(said: Utterance, start: int, end: int) -> bool:
    ordinary = words("common_words", "demonyms", "jobs", "plan_names", "health_states")
    return not ordinary.isdisjoint(said.words[start:end])


def age(said: Utterance, at: int) -> Phrase:
    start = at = said.skip(at, "aged|age")
    at = said.skip(at, "nearly|almost")
    word = said.word(at)
    spelt = word.partition("-")[0] in words("tens", "teens")
    end = at + 1 + (word in words("tens") and said.word(at + 1) in words("small_numbers"))
    is_age = spelt or (word.isdecimal() and len(word) < 4 and 12 < int(word) < 110)
    is_closed = said.after(end, "years (old|of age)|yo|.|and|but|so|now|with|i|this year|today")
    is_share = said.word(end) in ("%", "/", "-", "+") and said.word(end + 1)[:1].isalnum()
    return Phrase(said, start, end if is_age and is_closed and not is_share else start)


def is_job(who: Phrase) -> bool:
    head = who.words[-1] if who else ""
    is_listed = head in words("jobs", "more_jobs") or head.endswith(("ologist", "ician", "apist"))
    is_bare = len(who.words) == 1 and head in words("titles_with_field", "bare_jobs")
    is_pastime = head in words("pastimes", "no_jobs") and head not in words("more_jobs")
    return is_listed and not (is_bare or is_pastime or who.ends_in("no_jobs"))


def with_field(job: Phrase) -> Phrase:
    """A title with the "of procurement" that follows it."""
    field = phrase(job.said, job.end + 1)
    has_field = job.said.word(job.end) == "of" and field.ends_in("fields", "departments")
    return job._replace(end=field.end) if has_field else job


def plan(said: Utterance, at: int) -> Phrase:
    """A plan or tier: "the Bronze tier", "Fibre 500" or "pay as you go"."""
    if end := said.after(at, "pay as you go"):
        return Phrase(said, at, end)
    what = phrase(said, said.skip(at, "your"))
    if not what or not words("judging_words").isdisjoint(set(what.words) - {"high", "low"}):
        return Phrase(said, at, at)
    kinds = words("plan_names")
    is_account = what.is_named and what.words[-1] == "account"
    is_plan = (what.ends_in("plan_nouns") or is_account) and len(what.words) > 1
    is_tier = not kinds.isdisjoint(what.words) and all(
        what.said.word(i) in kinds or said.has_capital(i) or said.word(i)[0].isdigit()
        for i in range(what.start, what.end)
    )
    return what if is_plan or is_tier else Phrase(said, at, at)


def is_ailment(what: Phrase) -> bool:
    head = what.words[-1] if what else ""
    is_coined = len(head) > 7 and head.endswith(tuple(words("ailment_endings")))
    return what.ends_in("ailments") or (is_coined and head not in words("no_ailments"))


def is_medicine(word: str) -> bool:
    is_coined = len(word) > 6 and word.endswith(tuple(words("medicine_endings")))
    return is_coined or word in words("medicines")


def is_model(what: Phrase) -> bool:
    """Whether a phrase is like "a 2018 Honda Civic" or "a Pixel 8"."""
    said = what.said
    is_name = all(
        said.has_capital(i) or said.word(i).isdecimal() for i in range(what.start, what.end)
    )
    has_figure = any(word.isdecimal() for word in what.words)
    has_figure |= not words("devices").isdisjoint(what.words)
    return is_name and what.is_named and has_figure and said.word(what.start - 1) in ("a", "an")
