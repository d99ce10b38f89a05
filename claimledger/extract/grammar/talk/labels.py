"""Values that follow their name: "my policy number is HP-552", "acct no 6612", "my son Ezra"."""

import re
from collections.abc import Iterator
from itertools import takewhile

from claimledger.english.lexicon import words
from claimledger.extract.grammar.talk.clauses import Mood, clause_end
from claimledger.extract.grammar.talk.complements import described, taken
from claimledger.extract.grammar.talk.findings import ANY_VALUE, Finding
from claimledger.extract.grammar.talk.phrases import (
    Phrase,
    age,
    amount,
    code,
    is_ailment,
    is_job,
    is_medicine,
    is_ordinary,
    listed,
    personal_name,
    phrase,
    with_field,
)
from claimledger.extract.grammar.talk.profile import as_of_now, presupposed
from claimledger.extract.grammar.talk.utterances import MARKS, Utterance
from claimledger.extract.regexes import regex

# The nouns for each predicate of the profile, in a statement or a question.
NOUNS = {
    "name": "[full|legal|first and last] name",
    "age": "age",
    "date_of_birth": "date of birth|dob|birth date|birthdate",
    "job_title": "job title|occupation|profession",
    "employment": "(employment|work) status",
    "income": (
        "take home|[only|main|gross|net] [annual|yearly|monthly|weekly|household|total]"
        " (income|salary|wage|wages|pay|earnings|take home pay|take-home pay)"
    ),
    "marital_status": "marital status",
    "allergy": "[known|drug|food] (allergy|allergies)",
    "medication": "[regular] (medication|medicines|prescriptions)",
    "health_condition": (
        "[ongoing] (medical|health|existing|pre-existing|long-term|long term|chronic)"
        " (condition|conditions|problems"
        "|issues)|diagnosis"
    ),
    "diet": "dietary (requirements|requirement|restrictions|needs)",
    "plan": "tariff|tier|(price|phone|mobile|health|insurance|subscription) plan",
    "language": "(first|native|preferred|main) language|mother tongue",
    "contact_preference": "preferred (contact|contact method|method of contact)|contact preference",
}
_IS = "(is|are|'s|:|=) [now|still|currently|actually] [(down|up) to]|[has] changed to"
# Everyday words give one of these only if they are in its lists: not "one moment", or "late".
_LISTED = {
    "allergy": ("allergens", "foods", "pets"),
    "medication": ("medicines", "medicine_forms"),
    "health_condition": ("ailments", "health_states", "body_parts"),
    "diet": ("diets", "foods", "allergens"),
    "employment": ("employment_states", "standings", "work_patterns"),
    "plan": ("plan_names", "plan_nouns", "plan_kinds"),
}
_CONTACT_WORDS = frozenset("phone mobile contact home work landline fax house flat wrong".split())
_PLAIN_LABELS = {"no": "number", "reg": "registration", "zip": "zip_code"}
_LABEL = regex(r"[a-z]{2,}(?:_[a-z]+){0,3}")
_REFERENCE = "attribute.reference"
_DEPENDANTS = "with (#|$small_numbers) [*] $dependants"
_PRESCRIBER = "(gp|doctor|consultant|they|he|she) [has|have] (put|started|prescribed)"
_THEFTS = frozenset(["stole", "stolen", "nicked", "pinched", "cloned", "hacked"])
_REFERENCES = words("reference_words", "numbered_things")
_LABELLING = _REFERENCES | _THEFTS | {"my", "our", "dob", "date", "with", "me"}
_DEATH = "[has] [recently|sadly|just] (died|passed away)"
_MISHAP = (
    "[*] $valuables (was|were|got|has been|have been) [just] (stolen|hacked|cloned|compromised"
    "|nicked)|(house|home|flat|kitchen|basement|car) [was|got] (flooded|burgled|burned down"
    "|written off|broken into)"
)


def labelled(said: Utterance, mood: list[Mood], *, has_others: bool) -> Iterator[Finding]:
    """The findings that follow a noun. `has_others` says that the turn speaks of someone else."""
    for index, word in enumerate(said.words):
        if word not in _LABELLING or mood[index] == "supposed":
            continue
        if word in ("my", "our"):
            yield from _mine(said, index + 1, is_stated=mood[index] == "stated")
        elif mood[index] == "asked":
            continue
        elif word in _REFERENCES and not has_others:
            yield from _reference(said, index)
        elif word in ("dob", "date") and not has_others:
            if at := said.after(index, "dob [:|is|-]|^ date of birth [:|is|-]"):
                yield from value_of("date_of_birth", said, at, "label")
        elif word == "with" and (end := said.after(index, _DEPENDANTS)):
            if said.after(end, "at home|to (feed|support)") and said.follows(index, "^ [,]"):
                yield Phrase(said, index + 1, end).found("family", "with")
        elif word in _THEFTS and said.follows(index, "someone|somebody|they|thieves|has|have"):
            if end := said.after(index + 1, "my [*] $valuables"):
                yield Phrase(said, index, end).found("life_event", "mishap")
        elif word == "me" and said.follows(index, _PRESCRIBER):
            yield from taken(said, said.skip(index + 1, "on"))
    if mood[0] != "supposed":
        yield from _opening(said, mood, has_others=has_others)


def _opening(said: Utterance, mood: list[Mood], *, has_others: bool) -> Iterator[Finding]:
    """What is said at the start of a sentence, with no "I" or "my": "This is Ana", "DOB: ..."."""
    at = 0
    while said.word(at) in words("interjections") or said.word(at) in (",", "!", "-"):
        at += 1
    if at == len(said):
        return
    if after := said.after(at, "as (a|an)"):
        if said.has("i", after, after + 7):
            yield from described(said, after - 1)
    elif mood[at] != "stated":
        return
    elif after := said.after(at, "name ('s|is)|[you can|everyone|people|friends] (call|calls) me"):
        # "Call me ASAP" and "Call me Crazy" give no name.
        is_bare = said.after(after, "* (.|please)") and said.typed(after, after + 1).istitle()
        is_expected = said.word(at) == "name" or (
            said.has_capital(after)
            and (said.word(after - 2) == "calls" or (is_bare and not is_ordinary(said.word(after))))
        )
        if (name := personal_name(said, after, is_expected=bool(is_expected))) and name.words[
            0
        ] not in words("months"):
            yield name.found("name", "called")
    elif after := said.after(at, "i (prefer|like) to be (called|known as)"):
        if name := personal_name(said, after, is_expected=said.has_capital(after)):
            yield name.found("name", "called")
    elif after := said.after(at, "this is|it is"):
        name = personal_name(said, after)
        is_signed = said.after(name.end, "here|speaking|calling|again")
        is_hailed = said.word(at) == "this" or said.after(0, "hi|hello|hey|hiya|good *")
        is_greeted = len(name.words) > 1 and is_hailed and not has_others
        if name and (is_signed or (is_greeted and said.after(name.end, ".|from"))):
            yield name.found("name", "introduced")
    elif (name := personal_name(said, at)) and said.after(name.end, "(here|speaking) ."):
        yield name.found("name", "introduced")
    elif after := said.after(at, "* (gives me|brings me out in) [a] (rash|hives|anaphylaxis)"):
        if said.word(at) not in words("phrase_ends"):
            yield Phrase(said, at, at + 1).found("allergy", "reaction")
    elif not has_others and (said.has(":", at, at + 5) or said.word(at) == "dob"):
        for predicate, noun in NOUNS.items():
            if after := said.after(at, f"({noun}) (:|is)|({noun})"):
                yield from value_of(predicate, said, after, "label")


def _mine(said: Utterance, at: int, *, is_stated: bool) -> Iterator[Finding]:
    is_own = said.word(at - 1) == "my"
    if is_own:
        yield from presupposed(said, at)
    yield from _kin(said, at, is_stated=is_stated)
    if said.word(at) == "names" and (name := personal_name(said, at + 1)):
        yield name.found("name", "is")
    first = at + (said.word(at) in ("new", "current"))
    noun = phrase(said, first)
    end = said.after(first, "date of birth|next of kin|method of contact|only income") or noun.end
    end = next((i for i in range(first + 1, end) if said.word(i) in ("'s", "changed", "got")), end)
    after = said.after(end, _IS)
    is_owner = (
        said.word(end) == "'s"
        and said.word(first) != "name"
        and not (code(said, end + 1) or amount(said, end + 1))
    )
    if end <= first or not is_stated or is_owner:
        return
    if mishap := said.after(first, _MISHAP):
        yield Phrase(said, first, mishap).found("life_event", "mishap")
    elif after and not said.after(first, "old|previous|former|last * [*] (number|reference)"):
        is_change = said.word(at) == "new" or said.has("now|changed", end, after)
        for each in _attribute(Phrase(said, first, end), after):
            if is_change:
                each = each._replace(is_change=True, ends=ANY_VALUE)
            each = as_of_now(each, said, at - 1, clause_end(said, after))
            if is_own or each.predicate in ("income", "plan", "budget") or each.rule == _REFERENCE:
                yield each


def _attribute(noun: Phrase, at: int) -> Iterator[Finding]:
    said = noun.said
    for predicate, nouns in NOUNS.items():
        if said.after(noun.start, nouns) == noun.end:
            yield from value_of(predicate, said, at, "is")
            return
    name = label_of(noun)
    if name is None or said.word(at) in ("not", "no", "in", "on", "at", "to"):
        return
    if name in ("job", "plan"):
        named = value_of("job_title" if name == "job" else name, said, at, "is")
        yield from (it for it in named if said.has_capital(it.at) and not it.value.endswith("ing"))
    elif noun.ends_in("reference_words", "numbered_things"):
        value = code(said, at) or _handle(noun, at)
        yield from [value.found(name, _REFERENCE)] if value else []
    elif value := _attribute_value(noun, at):
        yield value.found(name, "attribute.own")


def _handle(noun: Phrase, at: int) -> Phrase:
    said = noun.said
    start = at + (said.word(at) == "@")
    value = phrase(said, start)
    is_handle = noun.words[-1] in ("handle", "username") and len(value.words) == 1
    is_word = not words("common_words", "judging_words").isdisjoint(value.words)
    return value if is_handle and not is_word else Phrase(said, at, at)


def _attribute_value(noun: Phrase, at: int) -> Phrase:
    """A name or a figure after a listed noun, or a sum after any. "My car is old" has neither."""
    said = noun.said
    if (money := amount(said, at)) and said.after(money.end, ".|$phrase_ends"):
        return money
    value = personal_name(said, at) or phrase(said, at)
    is_own = noun.ends_in("personal_attributes")
    is_own |= (
        value.is_named
        and not noun.ends_in("idle_nouns", "opinions", "other_people", "pets")
        and not noun.is_named
        and not value.ends_in("months", "time_words")
    )
    if is_own and value and said.after(value.end, ".|$phrase_ends"):
        is_closed = noun.ends_in("closed_attributes") and not value.is_judged
        is_name = value.is_named or personal_name(said, at)
        if is_closed or is_name or value.words[0][0].isdigit():
            return value
    return Phrase(said, at, at)


def label_of(noun: Phrase) -> str | None:
    """The predicate that a noun spells. A secret, a contact detail or another's has none."""
    parts = [_PLAIN_LABELS.get(word, word) for word in noun.words]
    if parts[-1] in words("numbered_things"):
        parts.append("number")
    name = "_".join(parts).replace("-", "_").replace("zip_code_code", "zip_code")
    is_code = parts[-1] in words("reference_words")
    is_secret = not words("secrets").isdisjoint(parts[:-1] if is_code else parts[-1:])
    is_others = not words("relations", "dependants", "pets").isdisjoint(parts)
    is_contact = is_code and (name in ("number", "code") or not _CONTACT_WORDS.isdisjoint(parts))
    is_liked = parts[0] in ("favourite", "favorite")  # `likes` has it
    is_refused = is_liked or is_secret or is_others or is_contact or noun.is_judged
    return name if _LABEL.fullmatch(name) and not is_refused else None


def _reference(said: Utterance, index: int) -> Iterator[Finding]:
    """A reference whose label ends at `index`, and has no "my ... is"."""
    at = (
        said.skip(index + 1, "[.] (is|:|-)|you (gave|sent) me (is|was)|.")
        if said.word(index + 1) != ","
        else index + 1
    )
    first = index - (said.word(index - 1) in words("numbered_things", "reference_kinds"))
    noun = Phrase(said, first, index + 1)
    is_whole = first < index or said.word(index) in words("numbered_things", "bare_references")
    is_opening = said.word(first - 1) in MARKS or said.follows(
        first, "my|and|the|for|about|on|with|check|it is|track|cancel"
    )
    if (
        is_whole
        and is_opening
        and (name := label_of(noun))
        and (value := code(said, at) or _handle(noun, at))
    ):
        is_year = re.fullmatch(r"(19|20)\d\d", value.text)
        yield from [] if is_year else [value.found(name, _REFERENCE)]


def _kin(said: Utterance, at: int, *, is_stated: bool) -> Iterator[Finding]:
    end = said.after(
        at, "[eldest|oldest|youngest|older|younger|little|big|late] ($relations|$pets)"
    )
    if not end:
        return
    predicate = "pet" if said.word(end - 1) in words("pets") else "family"
    told = said.after(end, "['s] name (is|'s)|is (called|named)")
    start = told or said.skip(end, ",|is")
    name = personal_name(said, start, is_expected=bool(told) or said.has_capital(start))
    is_addressed = said.word(end) == "," and said.word(name.end) != ","
    if (
        name
        and not is_addressed
        and not name.ends_in("demonyms", "months", "health_states")
        and (told or said.word(end) != "is" or personal_name(said, start))
    ):
        yield Finding(predicate, f"{_relation(said, at, end)} {name.text}", "named", at)
    if is_stated and (death := said.after(name.end if name else end, _DEATH)):
        yield Phrase(said, at, death).found("life_event", "death")


def _relation(said: Utterance, at: int, end: int) -> str:
    """The noun as it was typed, less the possessive of "my dog's name" or "my dogs name"."""
    typed, noun = said.typed(at, end), said.word(end - 1)
    if said.word(end) == "'s":
        return typed[:-2]
    is_bare = noun.endswith("s") and noun[:-1] in words("relations", "pets")
    return typed[:-1] if is_bare and said.word(end) == "name" else typed


def value_of(predicate: str, said: Utterance, at: int, rule: str) -> Iterator[Finding]:
    """The findings of the words at `at`, which are known to give this predicate."""
    if predicate == "date_of_birth":
        if said.word(at)[:1].isdigit() or said.after(at, "[the] ($months|#)"):
            yield Finding(predicate, "", rule, at)
        return
    if predicate in ("allergy", "medication", "health_condition", "diet", "language"):
        values = list(takewhile(lambda it: _suits(predicate, it), listed(said, at)))
    elif predicate == "name":
        values = [personal_name(said, at, is_expected=True)]
    elif predicate == "age":
        values = [age(said, at)]
    elif predicate == "income":
        source = phrase(said, said.skip(at, "my"))
        values = [source if source.ends_in("benefits") else amount(said, at)]
    else:
        whole = with_field(phrase(said, at)) if predicate == "job_title" else phrase(said, at)
        values = [whole] if whole and _suits(predicate, whole) else []
    yield from (it.found(predicate, rule) for it in values if it)


def _is_listed(predicate: str, value: Phrase) -> bool:
    if predicate == "health_condition" and is_ailment(value):
        return True
    if predicate in ("allergy", "medication") and any(map(is_medicine, value.words)):
        return True
    listed_words = words(*_LISTED[predicate])
    singulars = (word.removesuffix("s") for word in value.words)
    is_sized = predicate == "plan" and any(map(str.isdigit, value.text))
    has_word = not listed_words.isdisjoint([*value.words, *singulars])
    return is_sized or has_word or value.ends_in(*_LISTED[predicate])


def _suits(predicate: str, value: Phrase) -> bool:
    if predicate == "language":
        return value.ends_in("spoken_languages")
    if predicate == "contact_preference":
        return value.ends_in("channels")
    if predicate == "marital_status":
        return value.ends_in("marital_states")
    first, last = value.words[0], value.words[-1]
    if predicate in _LISTED and not _is_listed(predicate, value) and is_ordinary(last):
        return False
    is_reply = first in words("interjections", "no_answers", "other_people")
    is_reply |= not words("talk_verbs").isdisjoint(value.words)
    if predicate == "job_title":
        is_trade = last.endswith(("er", "or", "ist", "ian", "ing")) or value.ends_in(
            "fields", "sectors"
        )
        is_head = value.said.after(value.start, "(head|director|manager|vp) of")
        return is_job(value) or bool(is_head) or (is_trade and not is_reply and not value.is_judged)
    is_verb = len(value.words) == 1 and first.endswith(("ing", "ed")) and predicate != "employment"
    return not (is_reply or is_verb or (value.is_judged and not value.ends_in("ailments")))
