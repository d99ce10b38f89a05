"""Picks out the words that deny, hedge or end a proposed claim, in wording that no pattern covers.

`grammar/syntax/hedges.py` is the rules' reader of denials and hedges, and relies on a pattern to
show which words qualify the verb. A proposal has no pattern, so this module finds those words, its
cues. It swaps each for a word that `hedges.stance_of` knows, and lets that decide. The rules never
come here, so a cue that is added here changes only which proposals are accepted.

Many cue words have other senses, so each counts only where it can govern the value: "is due to
move" hedges, and "moved due to illness" does not. Where that is unclear, it counts.

Throughout, `own` is the value's clause as `parts.surroundings` joins it, `at` is the value's index
in it, and `first` is the index after any words that only introduce it ("I doubt that").
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.english.verbs import AUXILIARIES, forms, is_finite, is_gerund, is_past
from claimledger.extract.grammar.syntax.chains import BE, QUALIFYING
from claimledger.extract.grammar.syntax.hedges import (
    HEDGES,
    NEGATORS,
    THIRD_PERSON,
    UNCONDITIONAL,
    Stance,
    echo_of,
    is_hearsay,
    stance_of,
)
from claimledger.extract.grammar.syntax.phrases import ADVERBS, CLOSED, PREPOSITIONS, is_open
from claimledger.extract.grammar.syntax.units import NAME, NOTHING, Dropped, Unit, Units
from claimledger.extract.proposals.parts import (
    FRAMING,
    PRONOUNS,
    SUBJECT,
    Part,
    has_verb,
    surroundings,
)

_DETERMINERS = (words("determiners") - {"that", "no"}) | {"'s"}
_DENIALS = NEGATORS | words("negative_pairs", "negative_pronouns")
_DISOWNING = words("discrediting") - _DENIALS
# The words that can still deny, hedge or end a claim when they follow both its verb and its value.
_FAR_REACHING = _DENIALS | _DISOWNING | words("hedges", "modal_verbs", "denying") - {"can"}
_FAR_REACHING |= {"formerly", "previously"}
# Before a verb of `telling`, these are only good manners.
_POLITE = words("intending") | {"should", "must", "meant"}
_KNOWING = words("knowing")
_DOUBTS = words("hedges", "unproven_headings", "surmising")
# Words that `_comment_cues` skips when it looks for the last word of a comment.
_FILLERS = (
    ADVERBS - words("hedges") | PREPOSITIONS | AUXILIARIES | {"so", "that", "this", "yet", '"'}
)
_FRAME_CUES = words("doubting", "hedges", "denying", "discrediting", "conditions")
_ENQUIRING = frozenset("how what when where which who why".split())
_LONGEST_COMMENT = 6
_AWAITING = ("when", "once", "until", "before", "after")
# The words passed to `stance_of` in place of cues that it does not know. It has no need to know
# them, since no rule's pattern matches across one.
_A_HEDGE, _A_DENIAL, _AN_ENDING, _A_CONDITION = "perhaps", "not", "formerly", "if"


class CuedStance(NamedTuple):
    """A sentence's stance towards a value, with the words to quote in a refusal.

    `denial`, `hedge` and `ending` are the words that deny, hedge and end the value, each "" if
    there is none. `is_averse` is for a dislike, as in "I hate jazz", which can support a negated
    claim.
    """

    stance: Stance
    denial: str
    hedge: str
    ending: str
    is_averse: bool


class _Cue(NamedTuple):
    """A `word` as written, and its `sense`: the word that `stance_of` is given in its place.

    For "hopes" the sense is "perhaps". It is "" for a word that should have no effect.
    """

    word: str
    sense: str


@cache
def _inflected(name: str) -> frozenset[tuple[str, ...]]:
    """The phrases of a word class as tuples, with the first word in each of its verb forms."""
    phrases = map(str.split, words(name))
    return frozenset((form, *rest) for first, *rest in phrases for form in {first, *forms(first)})


def _phrase_at(units: Units, index: int, name: str) -> int:
    """The length of the longest phrase of the class `name` that starts at `index`, or else 0."""
    ahead = tuple(it.word if it.anaphor else it.symbol for it in units[index : index + 5])
    return next((n for n in range(len(ahead), 0, -1) if ahead[:n] in _inflected(name)), 0)


def cued_stance(sentence: Units, value: Unit, is_speaker: bool) -> CuedStance:
    """Whether a sentence denies, hedges or ends what it says of `value`, and with which words.

    `is_speaker` is whether the claim's subject wrote the sentence. Raises `Dropped` if the sentence
    neither asserts nor denies what it says of the value.
    """
    units = _without_idioms(sentence)
    pronouns = {SUBJECT, "i", "we"} if is_speaker else {SUBJECT}
    if not is_speaker or any(unit.anaphor == SUBJECT for unit in units):
        pronouns |= THIRD_PERSON
    place = next(index for index, unit in enumerate(units) if unit is value)
    around = surroundings(units, value, pronouns)
    own = around.own
    at = next(index for index, unit in enumerate(own) if unit is value)
    first = _clause_start(own, at)
    # Of the clauses that may report this one, or comment on it, only the doubts count.
    outer = [cue for part in around.above for cue in _reporting_cues(part)]
    outer += [cue for part in around.before if _is_unsure(part) for cue in _comment_cues(part)]
    comments = [] if around.is_aside else around.after
    outer += [cue for part in comments for cue in _comment_cues(part)]
    for part in takewhile(lambda part: not part.is_apart, comments):
        outer += _doubt_cues(part.units)
    outer += _condition_cues(units, place)
    outer += [
        cue for index in _cue_places(own, first, at) if (cue := _attitude_cue(own, index, at))
    ]
    frame = [_attitude_cue(own, index, at) or _plain_cue(own, index) for index in range(first)]
    if _is_announcement(own, first):
        frame = [cue for cue in frame if cue.word not in _POLITE | {"would"}]
    verbal = list(_clause_cues(own, first, at))
    is_told = is_past(_first_verb(own)) or is_past(_first_verb(units[:place]))
    if around.opener in _AWAITING and _is_noun_phrase(own[0]) and not is_told:
        verbal.append(_Cue(around.opener, _A_HEDGE))
    symbols = [unit.symbol for unit in units]
    if is_hearsay(symbols[:place], symbols[place + 1 :]):
        verbal.append(_Cue(next(it for it in symbols if it in words("informants")), _A_HEDGE))
    verbal += [cue for part in around.after for cue in _ending_cues(part)]
    if around.after and _disclaims(around.after[0], pronouns):
        is_denied = any(cue.sense in NEGATORS for cue in verbal)
        verbal += [] if is_denied else [_Cue("not", _A_DENIAL)]
    denials = [cue for cue in verbal if cue.sense in NEGATORS]
    if len(denials) > 1:
        raise Dropped("it denies more than one thing")
    before = [Unit(cue.sense, cue.sense, 0, 0) for cue in (*outer, *frame)]
    after = _tail(units, own, at, first, around.after)
    sequel = [unit for part in around.after for unit in part.spelt]
    echo = echo_of(units[:place], sequel, pronouns)
    senses = [cue.sense for cue in verbal]
    told = stance_of([*before, value, *after], len(before), len(before), senses, echo)
    verbal += [_Cue(word, word) for word in (echo.verbal if echo else ())]
    cues = [*verbal, *outer, *frame]
    return CuedStance(
        told,
        _word_for(cues, NEGATORS | words("denying", "discrediting")),
        _word_for(cues, HEDGES | words("doubting", "denying")),
        _word_for(verbal, words("formerly")),
        _is_averse(own, at),
    )


def _is_averse(own: Units, at: int) -> bool:
    """Whether the clause expresses a dislike of the value.

    It does in "I hate jazz" and "jazz I hate", but not in "Rex hates vets" or "in York without
    Tor", where the values are Rex and York.
    """
    later = () if has_verb(own[:at]) else range(at + 2, len(own))
    return any(_phrase_at(own, index, "aversion") for index in (*range(at), *later))


def _cue_places(own: Units, first: int, at: int) -> Iterator[int]:
    """The indexes of the words in the clause that could deny, hedge or end the value.

    If the verb comes before the value, most words after the value are skipped. In "I flew to Leeds
    to try to help", "try" does not hedge Leeds.
    """
    is_resumed = any(it.symbol in BE or it.anaphor for it in own[at + 1 :])  # "a job I hope to get"
    is_whole = not first and has_verb(own[:at]) and not is_resumed
    for index in range(first, len(own)):
        is_closing = not own.symbol(_next_word(own, index)).isalpha()
        is_closing &= own.symbol(index - 1) not in PREPOSITIONS
        if index < at and _is_granted(own, index, at):
            continue
        if index <= at or not is_whole or is_closing or own.symbol(index) in _FAR_REACHING:
            yield index


def _is_granted(own: Units, index: int, at: int) -> bool:
    """Whether the word at `index` is a verb like "try" that casts no doubt on the value.

    That is so when the value follows "my" or "our", or is only the means, after "using": in "I am
    trying to fix my Volvo", the writer has a Volvo either way.
    """
    is_mine = any(
        own.at(i).word in ("my", "our") and all(map(is_open, own[i + 2 : at]))
        for i in range(max(index, at - 4), at)
    )
    is_means = own.symbol(at - 1) == "using" and at > index + 4
    return (is_mine or is_means) and bool(_phrase_at(own, index, "striving"))


def _is_announcement(own: Units, first: int) -> bool:
    """Whether the clause is introduced by a courtesy such as "I wanted to let you know that"."""
    is_own = all(it.anaphor in ("i", "we", "you") for it in own[:first] if it.symbol == NAME)
    is_own &= own.at(0).anaphor != "you"
    is_soft = any(own.symbol(i) == "would" and own.symbol(i + 1) != "like" for i in range(first))
    return is_own and not is_soft and any(_phrase_at(own, i, "telling") for i in range(first))


def _word_for(cues: Iterable[_Cue], senses: frozenset[str]) -> str:
    """The first cue, as written, that has one of these senses, or else ""."""
    return next((cue.word for cue in cues if cue.sense in senses), "")


def _without_idioms(units: Units) -> Units:
    """The units without the idioms that only look like cues, or a "no" that is an answer."""
    kept, index = Units(), 0
    while index < len(units):
        # "No I live in Leeds" answers a question.
        is_answer = units.symbol(index) == "no" and units.at(index + 1).word in PRONOUNS
        length = _phrase_at(units, index, "idioms") or int(is_answer)
        kept += units[index : index + 1] * (not length)
        index += length or 1
    return kept


def _clause_start(own: Units, at: int) -> int:
    """The index after the last words that introduce the value's clause, or else 0.

    Such words are "it is not true that" and "I doubt".
    """
    for index in range(at - 1, -1, -1):
        symbol, following = own.symbol(index), own.at(index + 1)
        is_relative = symbol == "that" and (following.symbol in AUXILIARIES or is_open(following))
        is_relative &= own.symbol(index - 1) not in FRAMING
        opens = symbol == "that" or _is_noun_phrase(following)
        is_framing = symbol in FRAMING or (is_past(symbol) and (symbol,) in _inflected("telling"))
        if is_framing and opens and not is_relative and has_verb(own[index + 1 :]):
            return index + 1
    return 0


def _is_noun_phrase(first: Unit) -> bool:
    """Whether a noun phrase starts with this unit."""
    return first.symbol == NAME or first.has_article or first.symbol in _DETERMINERS | {"there"}


def _first_verb(own: Iterable[Unit]) -> str:
    verbs = (unit.symbol for unit in own if unit.symbol in AUXILIARIES or is_past(unit.symbol))
    return next(verbs, "")


def _next_word(units: Units, index: int) -> int:
    """The index of the next unit that is neither an adverb nor a negator."""
    index += 1
    while units.symbol(index) in ADVERBS | NEGATORS:
        index += 1
    return index


def _takes_verb(units: Units, index: int) -> bool:
    """Whether an infinitive or gerund depends on a word: "hopes to move", "thinking of moving"."""
    index = _next_word(units, index)
    symbol, following = units.symbol(index), units.at(index + 1)
    if symbol == "to":
        return not _is_noun_phrase(following) and following.symbol[:1].isalpha()
    return is_gerund(symbol) or (symbol in PREPOSITIONS and is_gerund(following.symbol))


def _takes_clause(units: Units, index: int) -> bool:
    """Whether a word is followed by a clause, by "that", or by nothing at all."""
    following = units.at(_next_word(units, index))
    is_clause = _is_noun_phrase(following) and has_verb(units[index + 1 :])
    return is_clause or following.symbol in ("that", "")


def _is_noun(units: Units, index: int) -> bool:
    """Whether a cue word is only a noun here, and so no cue.

    It is in "her claim for £500", but not in "her claim to live in" or "her alleged home".
    """
    symbol, previous, following = units.symbol(index), units.at(index - 1), units.at(index + 1)
    ahead = index + (following.symbol in BE)
    is_told = _takes_verb(units, ahead) or units.symbol(ahead + 1) == "that"
    if is_told or symbol not in words("noun_senses"):
        return False
    if previous.symbol == "'s":
        return not is_gerund(symbol)  # "Ana's planning a move"
    if units[index].has_article or previous.symbol in (PREPOSITIONS - {"to"}) | {"a", "an"}:
        return True
    is_subject = not index and not is_past(symbol)  # "claims against it are handled by"
    if is_subject and following.symbol in PREPOSITIONS - {"for", "on", "of"}:
        return True
    # After another noun it may be that one's verb, but would then need an object.
    is_name = previous.symbol == NAME and previous.anaphor not in PRONOUNS | {SUBJECT}
    is_modified = is_name or (is_open(previous) and previous.symbol not in ADVERBS)
    is_singular = not (symbol.endswith("s") or previous.word.endswith("s"))
    is_described = is_singular and following.word in PRONOUNS  # "the travel claim I opened"
    if not is_modified or symbol == "will" or (_is_noun_phrase(following) and not is_described):
        return False
    may_be_object = following.symbol in ("for", "on") or following.symbol[:1] == "<"
    may_be_object |= is_open(following)
    # It is no verb if the clause has had one, or if its subject would take "plans".
    return not may_be_object or is_singular or has_verb(units[:index])


def _plain_cue(units: Units, index: int) -> _Cue:
    """The cue for a word before the value's clause, when `_attitude_cue` gives none.

    Its sense is a hedge for a word like the "may" of "it may be that". It is "" for an ambiguous
    word or one used as a noun, and otherwise the word itself.
    """
    symbol = units.symbol(index)
    if symbol in HEDGES and _is_hedge(units, index, len(units)):  # "it may be that"
        return _Cue(symbol, _A_HEDGE)
    is_idle = symbol in words("two_senses") or _is_noun(units, index)
    return _Cue(symbol, "" if is_idle else symbol)


def _attitude_cue(units: Units, index: int, at: int) -> _Cue | None:
    """The cue for the word at `index` if it marks a doubt, attempt, denial, disowning, request or
    condition, or else None.
    """
    symbol, previous = units.symbol(index), units.at(index - 1)
    is_order = previous.symbol in ("", "kindly", "just") and not units[index].has_article
    is_order &= units.symbol(index + 1) != "for"
    governs = _takes_clause(units, index) or _takes_verb(units, index) or is_order
    if _is_noun(units, index) or (symbol in words("two_senses") and not governs):
        return None
    is_done = symbol == "tried" and is_gerund(units.symbol(index + 1))  # "I tried skiing"
    if _takes_verb(units, index) and _phrase_at(units, index, "attempting") and not is_done:
        return _Cue(symbol, _A_HEDGE)
    if symbol in words("conditions") - {"provided", "example"}:
        is_harmless = (previous.word, symbol) in UNCONDITIONAL
        is_harmless |= (symbol, units.symbol(index + 1)) in UNCONDITIONAL
        is_harmless |= symbol == "please" and _gives_details(units, index + 1, at)
        return _Cue(symbol, "" if is_harmless or index > at else symbol)
    if symbol in words("denying") or symbol in _DISOWNING - {"unlikely"}:
        return _Cue(symbol, symbol)
    if symbol == "unlikely":
        return _Cue(symbol, _A_HEDGE if _takes_verb(units, index) else symbol)
    is_doubt = symbol in words("doubting") or _phrase_at(units, index, "surmising")
    return _Cue(symbol, _A_HEDGE) if is_doubt else None


def _gives_details(own: Units, verb: int, at: int) -> bool:
    """Whether a request only gives the writer's details: "contact me at this address".

    It then asks for something other than the value.
    """
    is_mine = any(unit.anaphor in ("i", "we") for unit in own[verb:at])
    return own.symbol(verb) in words("contacting") and is_mine and not has_verb(own[verb + 1 : at])


def _is_order(own: Units, at: int) -> bool:
    """Whether the clause is an order: "make sure of it", "put me on Premium", "add it, please"."""
    if own.symbol(0) in words("commanding") and own.symbol(1) != ":":
        return True
    verb = own.symbol(0)
    is_plain = verb.isalpha() and not verb.endswith(("s", "ing")) and verb not in CLOSED
    is_plain &= verb in ("put", "set") or not is_finite(verb)
    is_asked = own.at(1).word in ("me", "us") or own.symbol(len(own) - 1) == "please"
    return is_plain and is_asked and not (has_verb(own[1:]) or _gives_details(own, 0, at))


def _reporting_cues(part: Part) -> Iterator[_Cue]:
    """The words of doubt or denial in an earlier part that may report the value's clause.

    An example is "claims" in "He claims that Lev left and Ana lives in Leeds".
    """
    units = part.units
    frames = [i for i in range(len(units)) if units.symbol(i) in FRAMING]
    frames += [i for i in range(len(units)) if _phrase_at(units, i, "surmising")]
    if part.lead.symbol in ("that", "this") and not _is_unsure(part):
        return  # "That is wrong, I live in Leeds" is about what was said before.
    # "Since I heard the news, I live in Leeds": the verb has an object of its own.
    is_aside = any(_next_word(units, i) + 1 < len(units) for i in frames) and part.opener
    if any(_takes_clause(units, i) or not is_aside for i in frames):
        for index in range(max(frames) + 1):
            cue = _attitude_cue(units, index, len(units)) or _plain_cue(units, index)
            if cue.sense in _FRAME_CUES and cue.word != "please":
                yield cue
    yield from (_Cue(it, it) for it in part.symbols if it in words("hedges"))


def _doubt_cues(units: Units) -> Iterator[_Cue]:
    """The words of doubt in a remark added after the value's clause: "or so the rumour goes"."""
    for index in range(len(units)):
        cue = _attitude_cue(units, index, -1)
        if cue and cue.sense and not _takes_verb(units, index):
            yield _Cue(cue.word, _A_HEDGE if cue.sense in words("denying") else cue.sense)


def _is_unsure(part: Part) -> bool:
    """Whether a part voices doubt, as "I am not sure" and "I may be wrong" do."""
    symbols = set(part.symbols)
    is_denied = not symbols.isdisjoint(NEGATORS) and not symbols.isdisjoint(_KNOWING)
    is_granted = not symbols.isdisjoint(words("modal_verbs")) and not symbols.isdisjoint(_DISOWNING)
    return is_denied or is_granted or not symbols.isdisjoint(_DOUBTS - words("two_senses"))


def _comment_cues(part: Part) -> Iterator[_Cue]:
    """The cue, if any, in a short comment on the claim: "Tor claims", "but that is not true"."""
    units = Units(it for it in part.units if it.symbol not in _FILLERS and it.word not in PRONOUNS)
    last = units.symbol(len(units) - 1) if len(units) <= _LONGEST_COMMENT else ""
    is_denied = not NEGATORS.isdisjoint(part.symbols)
    if not _ENQUIRING.isdisjoint(part.symbols[1:]):  # "I can't see what is wrong"
        return
    if last in _KNOWING and is_denied:
        yield _Cue("not " + last, _A_HEDGE)
    elif last in words("certainty") and is_denied:
        yield _Cue("not", "untrue")
    elif last in _DISOWNING:
        yield _Cue(last, _A_HEDGE if _is_unsure(part) else last)
    elif last in words("denying", "doubting", "hedges") or (last,) in _inflected("surmising"):
        yield _Cue(last, _A_HEDGE)


def _ending_cues(part: Part) -> Iterator[_Cue]:
    """The cues in a later part that ends the value: "and has resigned", "but no longer"."""
    units = part.units
    is_bare = not any(unit.symbol == NAME and unit.word not in PRONOUNS for unit in units)
    for index, symbol in enumerate(part.symbols):
        is_last = index == len(units) - 1 and symbol in ("left", "anymore", "longer", "more")
        is_last &= symbol in ("left", "anymore") or units.symbol(index - 1) == "no"
        is_departure = symbol in words("departures") or _phrase_at(units, index, "ending_phrases")
        if is_bare and (is_departure or (is_last and len(units) < 5)):
            yield _Cue(symbol, _AN_ENDING)


def _disclaims(part: Part, pronouns: set[str]) -> bool:
    """Whether a later part denies having accepted the value: "but I never ordered it"."""
    said = [it for it in part.units if it.symbol not in _FILLERS | NEGATORS or it.symbol == "have"]
    *subject, verb, thing = [NOTHING, NOTHING, *said]
    is_own = all(it is NOTHING or it.anaphor in pronouns or it.symbol == "have" for it in subject)
    is_taken = (verb.symbol,) in _inflected("accepting") and thing.word == "it"
    return is_own and is_taken and not NEGATORS.isdisjoint(part.symbols)


def _condition_cues(units: Units, place: int) -> Iterator[_Cue]:
    """A cue for each "if" or other condition in the sentence, as any may govern the value."""
    for index, unit in enumerate(units):
        is_example = unit.symbol == "example" and units.symbol(index - 1) == "for"
        is_inverted = unit.symbol in ("should", "had", "were") and _is_inverted(units, index)
        is_supposed = unit.symbol in words("supposing") or _phrase_at(units, index, "provisos")
        # Later on, "should I go" and "asked whether" only ask about something else.
        is_asking = unit.symbol == "whether" and units.symbol(index - 1) in FRAMING
        is_asking &= not any(it.word in PRONOUNS for it in units[index:])
        is_asking |= unit.symbol == "should" and units.at(index + 1).word == "i"
        if (is_example or is_inverted or is_supposed) and not (is_asking and index > place):
            yield _Cue(unit.symbol, _A_CONDITION)


def _is_inverted(units: Units, index: int) -> bool:
    """Whether an auxiliary comes before its subject, as in a question."""
    following = units.at(_next_word(units, index))
    is_first = units.symbol(index - 1) in _ENQUIRING | {"", ",", ";", ":", "so", '"'}
    is_named = following.symbol == NAME and following.anaphor is not None
    # In "Ana, a nurse, is Tor's wife", the subject is before the comma.
    if units.symbol(index - 1) in (",", '"', "who", "which", "and", "but") and index > 1:
        return units.symbol(index) in AUXILIARIES and following.word in PRONOUNS
    is_noun = units.symbol(index) not in ("have", "had", "am") and _is_noun_phrase(following)
    is_noun &= following.symbol not in ("a", "an")
    return is_first and units.symbol(index) in AUXILIARIES and (is_named or is_noun)


def _asks_another(part: Part) -> bool:
    """Whether a part is a question of its own, and no tag like "isn't she" or "can you check"."""
    units = part.units
    is_asking = units.symbol(0) in _ENQUIRING or _is_inverted(units, 0)
    is_tag = not words("conditions", "certainty", "negators").isdisjoint(part.symbols)
    return is_asking and len(units) > 3 and not is_tag


def _tail(units: Units, own: Units, at: int, first: int, later: list[Part]) -> list[Unit]:
    """The units after the value, adjusted for passing to `stance_of`.

    They are a lone "?" if the sentence asks about the value, with or without a question mark. An
    "if" is added if the value is "subject to" something. Raises `Dropped` if the clause is an
    order.
    """
    # In "Leeds is not my home", the "is not" has been counted already.
    after = [unit for unit in own[at + 1 :] if unit.symbol not in NEGATORS]
    opening = (i for i, unit in enumerate(units) if any(unit is it for it in own[: min(at, 2)]))
    closing = takewhile(lambda unit: unit is not own[at], reversed(units))
    is_told = has_verb(own) and units.symbol(0) not in _ENQUIRING | AUXILIARIES
    is_marked = any(it.symbol in ("?", "？") for it in closing)
    is_marked &= not (is_told and any(map(_asks_another, later)))
    if units.symbol(0) == "who" or is_marked or any(_is_inverted(units, i) for i in opening):
        return [Unit("?", "?", 0, 0)]
    if _is_order(own, at):
        raise Dropped("it is only asked for")
    pending = (i for i in range(first, at - 1) if own.symbol(i) == "subject")
    is_pending = any(own.symbol(i + 1) == "to" and i + 2 < at for i in pending)
    return after + [Unit("if", "if", 0, 0)] * is_pending


def _clause_cues(own: Units, first: int, at: int) -> Iterator[_Cue]:
    """The cues in the value's own clause that deny it, hedge it or put it in the past."""
    is_denied = False
    for index in _cue_places(own, first, at):
        symbol, following = own.symbol(index), own.at(index + 1)
        if _denies(own, index, at) and not (symbol == "nor" and is_denied):
            is_denied = True
            yield _Cue(symbol, _A_DENIAL)
            if following.symbol in ("just", "only"):
                yield _Cue(following.symbol, following.symbol)
        elif symbol in ("longer", "anymore") or (
            symbol == "more" and own.symbol(index - 1) in ("any", "no")
        ):
            yield _Cue(symbol, "longer")
        elif _is_hedge(own, index, at):
            yield _Cue(symbol, _A_HEDGE)
        elif _is_ending(own, index, at):
            yield _Cue(symbol, _AN_ENDING)
    # "In York or Leeds" is unsure, but "by post or on this number" offers both.
    is_either = own.symbol(at + 1) == "or" and own.symbol(at + 2) not in PREPOSITIONS
    if (is_either or own.symbol(at - 1) == "or") and not is_denied:
        yield _Cue("or", _A_HEDGE)


def _reaches(own: Units, index: int, at: int) -> bool:
    """Whether the value comes at `index`, or after only a preposition or a determiner."""
    between = own[index:at]
    return index <= at and all(it.symbol in PREPOSITIONS | _DETERMINERS for it in between)


def _denies(own: Units, index: int, at: int) -> bool:
    """Whether the word at `index` denies the value, as a negator or by refusing or excluding it."""
    symbol, following = own.symbol(index), own.at(index + 1)
    if symbol in _DENIALS:
        # "Leeds not Bath", and "no 12".
        is_other = index == at + 1 and symbol == "not" and following.symbol == NAME
        is_number = symbol == "no" and following.symbol[:1].isdigit()
        # After the value, "with no pets" and "not far from the park" only add to it.
        is_added = own.symbol(index - 1) == "with" or following.symbol == "far"
        is_added |= symbol in words("negative_pronouns") and has_verb(own[:at])
        return not (is_other or is_number or (index > at and is_added))
    if symbol in ("hardly", "scarcely") and own.symbol(index - 1) in BE:  # "is hardly a fan"
        return following.symbol in ("a", "an") or following.has_article
    if _phrase_at(own, index, "refusing"):
        return index < at and not _names_another(own[index:at])
    if length := _phrase_at(own, index, "excluding"):
        return _reaches(own, index + length, at)
    return index < at and bool(_phrase_at(own, index, "declining")) and _takes_verb(own, index)


def _is_hedge(own: Units, index: int, at: int) -> bool:
    """Whether the word at `index` makes the value only possible, planned or under way."""
    symbol, previous, following = own.symbol(index), own.symbol(index - 1), _next_word(own, index)
    if _is_noun(own, index):
        return False
    if length := _phrase_at(own, index, "pursuing"):
        return index < at and not (length > 1 and _is_object(own, index + length - 1, at))
    if symbol in ("can", "cannot"):
        verb = own.symbol(following + (own.symbol(following) == "be"))
        is_denied = symbol == "cannot" or own.symbol(index + 1) in NEGATORS
        is_later = index > at and has_verb(own[:at]) and not _clause_start(own, at)
        return not (is_denied or is_later) and verb not in words("abilities")
    if symbol in ("shall", "will") and own.symbol(following + 1) in words("stipulated"):
        return False
    if symbol == "would":  # "would later join" looks back from after it happened
        return own.symbol(index + 1) not in words("sequence") - {"soon"}
    if symbol in words("modal_verbs", "hedges") or symbol in QUALIFYING & HEDGES - {"next"}:
        return True
    if symbol in words("intending"):
        # In "I want a refund", wanting is itself what is claimed.
        return symbol == "considering" or not (index + 1 < at and _is_object(own, index, at))
    if symbol in words("scarcely"):
        verb = own.symbol(following)  # and not "almost 500" or "nearly all"
        return index < at and verb.isalpha() and verb not in _DETERMINERS
    if symbol in BE and own.symbol(index + 1) == "to":
        return _takes_verb(own, index)
    if symbol == "next":
        return index < at and (own[index].has_article or previous == "'s")
    if symbol in ("going", "looking", "thinking"):  # "going to Leeds" is not yet there
        towards = ("to",) if symbol == "going" else ("to", "for", "at", "into", "of", "about")
        return own.symbol(following) in towards
    if symbol in words("changing"):
        verb = next((it.symbol for it in reversed(own[:index]) if it.symbol not in ADVERBS), "")
        return verb in BE and index < at and own.symbol(index + 1) not in ("from", "out", "away")
    if symbol == "talks":
        return previous == "in"
    if symbol == "due" and previous not in BE | ADVERBS | NEGATORS:
        return False
    return symbol in HEDGES and _takes_verb(own, index) and own.symbol(following) == "to"


def _names_another(units: Iterable[Unit]) -> bool:
    """Whether any unit is a name other than the subject, the value or a pronoun."""
    return any(unit.symbol == NAME and not unit.anaphor for unit in units)


def _is_object(own: Units, index: int, at: int) -> bool:
    """Whether only determiners, if anything, come between the word at `index` and the value."""
    return all(unit.symbol in _DETERMINERS for unit in own[index + 1 : at])


def _is_ending(own: Units, index: int, at: int) -> bool:
    """Whether the word at `index` says that the value is over: "used to", "former", "left"."""
    symbol, previous, following = own.symbol(index), own.symbol(index - 1), own.symbol(index + 1)
    if symbol == "used":
        return following == "to" and previous not in BE | {"got", "get"}
    if symbol in ("once", "late", "sometime"):
        is_verbal = symbol == "once" and (previous in BE or is_past(following))
        return is_verbal or (symbol != "once" and previous == "'s")
    if symbol in words("formerly", "departures") or _phrase_at(own, index, "ending_phrases"):
        return True
    if _phrase_at(own, index, "undoing"):
        # Not "a cancelled order", "I rang to cancel" or "my train was cancelled in Leeds".
        is_active = previous not in _DETERMINERS | BE | {"to"} and not own[index].has_article
        return index > at or (is_active and not _names_another(own[index:at]))
    if symbol in forms("cease") and following == "to":
        return True
    last = index + _phrase_at(own, index, "leaving") - 1
    return index <= last < at and (is_gerund(own.symbol(last + 1)) or _is_object(own, last, at))
