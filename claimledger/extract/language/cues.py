"""The words that bear on a value in wording that no pattern covers, picked out for `stance_of`.

Many cue words have other senses, so each counts only where it can govern the value: "is due to
move" hedges, and "moved due to illness" does not. Where that is unclear, it counts.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from claimledger.extract.language.chains import BE, QUALIFYING
from claimledger.extract.language.parts import FRAMING, PRONOUNS, Part, has_verb, surroundings
from claimledger.extract.language.phrases import ADVERBS, PREPOSITIONS, is_open
from claimledger.extract.language.scope import HEDGES, NEGATORS, UNCONDITIONAL, Stance, stance_of
from claimledger.extract.language.units import NAME, Dropped, Unit, Units
from claimledger.extract.language.verbs import AUXILIARIES, forms, is_gerund, is_past
from claimledger.extract.lexicon import words

_DETERMINERS = (words("determiners") - {"that", "no"}) | {"'s"}
_DENIALS = NEGATORS | words("negative_pairs", "negative_pronouns")
_DISOWNING = words("discrediting") - _DENIALS
# After an article or a possessive, these are plain nouns: "her will", "a meal plan".
_NOUNS = words("intending", "two_senses") | {"will", "claim", "claims", "joke", "example"}
_KNOWING = words("knowing")
_DOUBTS = words("hedges", "unproven_headings", "surmising")
# A comment is known by its last word that is none of these.
_FILLERS = (
    ADVERBS - words("hedges") | PREPOSITIONS | AUXILIARIES | {"so", "that", "this", "yet", '"'}
)
_FRAME_CUES = words("doubting", "hedges", "denying", "discrediting", "conditions")
_ENQUIRING = frozenset("how what when where which who why".split())
_LONGEST_COMMENT = 6
_AWAITING = ("when", "once", "until", "before", "after")
# What stands for a word that `stance_of` has no need to know, since no rule gets past it.
_A_HEDGE, _A_DENIAL, _AN_ENDING, _A_CONDITION = "perhaps", "not", "formerly", "if"


class Reading(NamedTuple):
    """A stance, with a word that shows each side of it, or "" if none does."""

    stance: Stance
    denial: str
    hedge: str
    ending: str
    is_averse: bool


class _Cue(NamedTuple):
    """A word, and the one that it counts as."""

    word: str
    sense: str


@cache
def _inflected(name: str) -> frozenset[tuple[str, ...]]:
    """The phrases of a class as words, with the first in each of its forms."""
    phrases = map(str.split, words(name))
    return frozenset((form, *rest) for first, *rest in phrases for form in {first, *forms(first)})


def _phrase_at(units: Units, index: int, name: str) -> int:
    """The length of the longest phrase of the class that starts there, or else 0."""
    ahead = tuple(it.word if it.anaphor else it.symbol for it in units[index : index + 5])
    return next((n for n in range(len(ahead), 0, -1) if ahead[:n] in _inflected(name)), 0)


def reading_of(sentence: Units, value: Unit) -> Reading:
    """Raises `Dropped` if the sentence neither asserts nor denies what it says of `value`."""
    units = _without_idioms(sentence)
    around = surroundings(units, value)
    own = around.own
    at = next(index for index, unit in enumerate(own) if unit is value)
    first = _clause_start(own, at)
    # Of the clauses that may report this one, or comment on it, only the doubts count.
    outer = [cue for part in around.above for cue in _reporting(part)]
    outer += [cue for part in around.before if _is_unsure(part) for cue in _comment(part)]
    outer += [cue for part in around.after for cue in _comment(part)]
    for part in takewhile(lambda part: not part.is_apart, around.after):
        outer += _doubts(part.units)
    outer += _provisos(units)
    outer += [cue for index in range(first, len(own)) if (cue := _attitude(own, index, at))]
    frame = [_attitude(own, index, at) or _plain(own, index) for index in range(first)]
    verbal = list(_verbal(own, first, at))
    if around.opener in _AWAITING and _is_noun_phrase(own[0]) and not is_past(_first_verb(own)):
        verbal.append(_Cue(around.opener, _A_HEDGE))
    verbal += [cue for part in around.after for cue in _sequel(part)]
    denials = [cue for cue in verbal if cue.sense in NEGATORS]
    if len(denials) > 1:
        raise Dropped("it denies more than one thing")
    before = [Unit(cue.sense, cue.sense, 0, 0) for cue in (*outer, *frame)]
    after = _tail(units, own, at, first)
    told = stance_of([*before, value, *after], len(before), len(before), [s for _, s in verbal])
    cues = [*verbal, *outer, *frame]
    return Reading(
        told,
        _word_for(cues, NEGATORS | words("denying", "discrediting")),
        _word_for(cues, HEDGES | words("doubting", "denying")),
        _word_for(verbal, words("formerly")),
        any(_phrase_at(own, index, "aversion") for index in range(len(own))),
    )


def _word_for(cues: Iterable[_Cue], senses: frozenset[str]) -> str:
    return next((cue.word for cue in cues if cue.sense in senses), "")


def _without_idioms(units: Units) -> Units:
    kept, index = Units(), 0
    while index < len(units):
        # "No I live in Leeds" answers a question.
        is_answer = units.symbol(index) == "no" and units.at(index + 1).word in PRONOUNS
        length = _phrase_at(units, index, "idioms") or int(is_answer)
        kept += units[index : index + 1] * (not length)
        index += length or 1
    return kept


def _clause_start(own: Units, at: int) -> int:
    """Past the last words that introduce the value's clause: "it is not true that"."""
    for index in range(at - 1, -1, -1):
        symbol, following = own.symbol(index), own.at(index + 1)
        is_relative = symbol == "that" and (following.symbol in AUXILIARIES or is_open(following))
        is_relative &= own.symbol(index - 1) not in FRAMING
        opens = symbol == "that" or _is_noun_phrase(following)
        if symbol in FRAMING and opens and not is_relative and has_verb(own[index + 1 :]):
            return index + 1
    return 0


def _is_noun_phrase(first: Unit) -> bool:
    return first.symbol == NAME or first.has_article or first.symbol in _DETERMINERS | {"there"}


def _first_verb(own: Units) -> str:
    verbs = (unit.symbol for unit in own if unit.symbol in AUXILIARIES or is_past(unit.symbol))
    return next(verbs, "")


def _after(units: Units, index: int) -> int:
    """The next word that is no adverb."""
    index += 1
    while units.symbol(index) in ADVERBS | NEGATORS:
        index += 1
    return index


def _takes_verb(units: Units, index: int) -> bool:
    """Whether an infinitive or a gerund depends on it: "hopes to move", "thinking of moving"."""
    index = _after(units, index)
    symbol, following = units.symbol(index), units.at(index + 1)
    if symbol == "to":
        return not _is_noun_phrase(following) and following.symbol[:1].isalpha()
    return is_gerund(symbol) or (symbol in PREPOSITIONS and is_gerund(following.symbol))


def _takes_clause(units: Units, index: int) -> bool:
    following = units.at(_after(units, index))
    is_clause = _is_noun_phrase(following) and has_verb(units[index + 1 :])
    return is_clause or following.symbol in ("that", "")


def _is_noun(units: Units, index: int) -> bool:
    """As in "her claim for £500", but not "her claim to live in" or "her alleged home"."""
    is_determined = units[index].has_article or units.symbol(index - 1) in ("a", "an", "'s", "in")
    is_compound = is_open(units.at(index - 1)) and units.symbol(index - 2) in ("a", "an")
    is_determined |= is_compound and units.symbol(index) in ("plan", "check", "claim")
    following = units.symbol(index + 1)
    ahead = index + (following in BE)
    is_told = _takes_verb(units, ahead) or units.symbol(ahead + 1) == "that"
    is_told |= is_gerund(units.symbol(index))  # "Ana's considering Leeds"
    return is_determined and not is_told and units.symbol(index) in _NOUNS


def _plain(units: Units, index: int) -> _Cue:
    """A word that is no cue where it stands counts as none."""
    symbol = units.symbol(index)
    if symbol in HEDGES and _hedge(units, index, len(units)):  # "it may be that"
        return _Cue(symbol, _A_HEDGE)
    is_idle = symbol in words("two_senses") or _is_noun(units, index)
    return _Cue(symbol, "" if is_idle else symbol)


def _attitude(units: Units, index: int, at: int) -> _Cue | None:
    """A word with which someone doubts, denies, disowns or asks for what the clause says."""
    symbol, previous = units.symbol(index), units.at(index - 1)
    is_order = previous.symbol in ("", "kindly", "just") and not units[index].has_article
    governs = _takes_clause(units, index) or _takes_verb(units, index) or is_order
    if _is_noun(units, index) or (symbol in words("two_senses") and not governs):
        return None
    if _takes_verb(units, index) and _phrase_at(units, index, "attempting"):
        return _Cue(symbol, _A_HEDGE)
    if symbol in words("conditions") - {"provided", "example"}:
        is_harmless = (previous.word, symbol) in UNCONDITIONAL
        is_harmless |= (symbol, units.symbol(index + 1)) in UNCONDITIONAL
        return _Cue(symbol, "" if is_harmless or index > at else symbol)
    if symbol in words("denying") or symbol in _DISOWNING - {"unlikely"}:
        return _Cue(symbol, symbol)
    if symbol == "unlikely":
        return _Cue(symbol, _A_HEDGE if _takes_verb(units, index) else symbol)
    is_doubt = symbol in words("doubting") or _phrase_at(units, index, "surmising")
    return _Cue(symbol, _A_HEDGE) if is_doubt else None


def _reporting(part: Part) -> Iterator[_Cue]:
    """The cues of an earlier clause, if what follows may be what it reports."""
    units = part.units
    frames = [i for i in range(len(units)) if units.symbol(i) in FRAMING]
    frames += [i for i in range(len(units)) if _phrase_at(units, i, "surmising")]
    if part.lead.symbol in ("that", "this") and not _is_unsure(part):
        return  # "That is wrong, I live in Leeds" is about what was said before.
    # "Since I heard the news, I live in Leeds": the verb has an object of its own.
    is_aside = any(_after(units, i) + 1 < len(units) for i in frames) and part.opener
    if any(_takes_clause(units, i) or not is_aside for i in frames):
        for index in range(max(frames) + 1):
            cue = _attitude(units, index, len(units)) or _plain(units, index)
            if cue.sense in _FRAME_CUES and (cue.word != "please" or len(units) > 2):
                yield cue
    yield from (_Cue(it, it) for it in part.symbols if it in words("hedges"))


def _doubts(units: Units) -> Iterator[_Cue]:
    """The doubts in a part that hangs from the clause: "or so the rumour goes"."""
    for index in range(len(units)):
        cue = _attitude(units, index, -1)
        if cue and cue.sense and not _takes_verb(units, index):
            yield _Cue(cue.word, _A_HEDGE if cue.sense in words("denying") else cue.sense)


def _is_unsure(part: Part) -> bool:
    """As in "I am not sure" and "I may be wrong"."""
    symbols = set(part.symbols)
    is_denied = not symbols.isdisjoint(NEGATORS) and not symbols.isdisjoint(_KNOWING)
    is_granted = not symbols.isdisjoint(words("modal_verbs")) and not symbols.isdisjoint(_DISOWNING)
    return is_denied or is_granted or not symbols.isdisjoint(_DOUBTS - words("two_senses"))


def _comment(part: Part) -> Iterator[_Cue]:
    """The cue of a part that is only about the rest: "Tor claims", "but that is not true"."""
    units = Units(it for it in part.units if it.symbol not in _FILLERS and it.word not in PRONOUNS)
    last = units.symbol(len(units) - 1) if len(units) <= _LONGEST_COMMENT else ""
    is_denied = not NEGATORS.isdisjoint(part.symbols)
    if last in _KNOWING and is_denied:
        yield _Cue("not " + last, _A_HEDGE)
    elif last in words("certainty") and is_denied:
        yield _Cue("not", "untrue")
    elif last in _DISOWNING:
        yield _Cue(last, _A_HEDGE if _is_unsure(part) else last)
    elif last in words("denying", "doubting", "hedges") or (last,) in _inflected("surmising"):
        yield _Cue(last, _A_HEDGE)


def _sequel(part: Part) -> Iterator[_Cue]:
    """The cue of a part that only says that it ended: "and has resigned", "but no longer"."""
    units = part.units
    is_bare = not any(unit.symbol == NAME and unit.word not in PRONOUNS for unit in units)
    for index, symbol in enumerate(part.symbols):
        is_last = index == len(units) - 1 and symbol in ("left", "longer", "more")
        is_last &= symbol == "left" or units.symbol(index - 1) in ("no", "any")
        is_departure = symbol in words("departures") or _phrase_at(units, index, "ending_phrases")
        if is_bare and (is_departure or (is_last and len(units) < 5)):
            yield _Cue(symbol, _AN_ENDING)


def _provisos(units: Units) -> Iterator[_Cue]:
    """A condition anywhere in the sentence may be on the value."""
    for index, unit in enumerate(units):
        is_example = unit.symbol == "example" and units.symbol(index - 1) == "for"
        is_inverted = unit.symbol in ("should", "had", "were") and _is_inverted(units, index)
        is_supposed = unit.symbol in words("supposing") or _phrase_at(units, index, "provisos")
        if is_example or is_inverted or is_supposed:
            yield _Cue(unit.symbol, _A_CONDITION)


def _is_inverted(units: Units, index: int) -> bool:
    """Whether an auxiliary comes before its subject, as in a question."""
    following = units.at(_after(units, index))
    is_first = units.symbol(index - 1) in _ENQUIRING | {"", ",", ";", ":", "so", '"'}
    is_named = following.symbol == NAME and following.anaphor is not None
    # In "Ana, a nurse, is Tor's wife", the subject is before the comma.
    if units.symbol(index - 1) in (",", '"', "who", "which", "and", "but") and index > 1:
        return units.symbol(index) in AUXILIARIES and following.word in PRONOUNS
    is_noun = units.symbol(index) not in ("have", "had", "am") and _is_noun_phrase(following)
    is_noun &= following.symbol not in ("a", "an")
    return is_first and units.symbol(index) in AUXILIARIES and (is_named or is_noun)


def _tail(units: Units, own: Units, at: int, first: int) -> list[Unit]:
    """What follows the value, with a question mark if the sentence asks without one."""
    # In "Leeds is not my home", the "is not" has been counted already.
    after = [unit for unit in own[at + 1 :] if unit.symbol not in NEGATORS]
    opening = (i for i, unit in enumerate(units) if any(unit is it for it in own[: min(at, 2)]))
    closing = takewhile(lambda unit: unit is not own[at], reversed(units))
    if (
        units.symbol(0) == "who"
        or any(it.symbol in ("?", "？") for it in closing)
        or any(_is_inverted(units, i) for i in opening)
    ):
        return [Unit("?", "?", 0, 0)]
    if own.symbol(0) in words("commanding") and own.symbol(1) != ":":
        raise Dropped("it is only asked for")
    pending = (i for i in range(first, at - 1) if own.symbol(i) == "subject")
    is_pending = any(own.symbol(i + 1) == "to" and i + 2 < at for i in pending)
    return after + [Unit("if", "if", 0, 0)] * is_pending


def _verbal(own: Units, first: int, at: int) -> Iterator[_Cue]:
    """The words of the value's own clause that deny it, hedge it or put it in the past."""
    is_denied = False
    for index in range(first, len(own)):
        symbol, following = own.symbol(index), own.at(index + 1)
        if _denies(own, index, at) and not (symbol == "nor" and is_denied):
            is_denied = True
            yield _Cue(symbol, _A_DENIAL)
            if following.symbol in ("just", "only"):
                yield _Cue(following.symbol, following.symbol)
        elif symbol == "longer" or (symbol == "more" and own.symbol(index - 1) in ("any", "no")):
            yield _Cue(symbol, "longer")
        elif _hedge(own, index, at):
            yield _Cue(symbol, _A_HEDGE)
        elif _ends(own, index, at):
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
    symbol, following = own.symbol(index), own.at(index + 1)
    if symbol in _DENIALS:
        # "Leeds not Bath", and "No. 12".
        is_other = index == at + 1 and symbol == "not" and following.symbol == NAME
        is_number = symbol == "no" and following.symbol[:1].isdigit()
        # After the value, "with no pets" and "not far from the park" only add to it.
        is_added = own.symbol(index - 1) == "with" or following.symbol == "far"
        is_added |= symbol in words("negative_pronouns") and has_verb(own[:at])
        return not (is_other or is_number or (index > at and is_added))
    if length := _phrase_at(own, index, "excluding"):
        return _reaches(own, index + length, at)
    return index < at and bool(_phrase_at(own, index, "declining")) and _takes_verb(own, index)


def _hedge(own: Units, index: int, at: int) -> bool:
    symbol, previous, following = own.symbol(index), own.symbol(index - 1), _after(own, index)
    if _is_noun(own, index):
        return False
    if symbol in ("can", "cannot"):
        verb = own.symbol(following + (own.symbol(following) == "be"))
        is_denied = symbol == "cannot" or own.symbol(index + 1) in NEGATORS
        is_later = index > at and has_verb(own[:at]) and not _clause_start(own, at)
        return not (is_denied or is_later) and verb not in words("abilities")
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
        return own.symbol(following) in ("to", "for", "at", "into", "of", "about")
    if symbol in words("changing"):
        verb = next((it.symbol for it in reversed(own[:index]) if it.symbol not in ADVERBS), "")
        return verb in BE and index < at and own.symbol(index + 1) not in ("from", "out", "away")
    if symbol == "talks":
        return previous == "in"
    if symbol == "due" and previous not in BE | ADVERBS | NEGATORS:
        return False
    return symbol in HEDGES and _takes_verb(own, index) and own.symbol(following) == "to"


def _is_object(own: Units, index: int, at: int) -> bool:
    return all(unit.symbol in _DETERMINERS for unit in own[index + 1 : at])


def _ends(own: Units, index: int, at: int) -> bool:
    symbol, previous, following = own.symbol(index), own.symbol(index - 1), own.symbol(index + 1)
    if symbol == "used":
        return following == "to" and previous not in BE | {"got", "get"}
    if symbol in ("once", "late", "sometime"):
        is_verbal = symbol == "once" and (previous in BE or is_past(following))
        return is_verbal or (symbol != "once" and previous == "'s")
    if symbol in words("formerly", "departures") or _phrase_at(own, index, "ending_phrases"):
        return True
    last = index + _phrase_at(own, index, "leaving") - 1
    is_verbal = is_gerund(own.symbol(last + 1)) or (symbol.startswith("ceas") and following == "to")
    return index <= last < at and (is_verbal or _is_object(own, last, at))
