"""Rejects a match whose words, in their context, have another sense than the pattern's."""

from itertools import takewhile

from claimledger.english.lexicon import words
from claimledger.english.verbs import all_forms, forms, is_finite
from claimledger.extract.grammar.binding.anchors import AnchoredMatch
from claimledger.extract.grammar.names.name_kinds import kinds_of_noun, sex_of_noun
from claimledger.extract.grammar.patterns.matcher import FilledSlot
from claimledger.extract.grammar.patterns.parser import ROLES
from claimledger.extract.grammar.syntax.phrases import CLOSED, head_of, is_open, is_whole
from claimledger.extract.grammar.syntax.titles import POSTS
from claimledger.extract.grammar.syntax.units import NAME, NATIONALITY, Dropped, Unit, Units, Unlike
from claimledger.extract.kinds import ORG, PERSON, PLACE, WORK

_LONGEST_PHRASE = 8
_FAITHS = ("roman catholic", "greek orthodox", "russian orthodox", "greek catholic")
_FIELD_WORDS = words("fields", "departments", "grades") | {"&", "energy"}
_FIRM_NOUNS = words("firm_nouns", "school_nouns") | {"group", "systems", "solutions", "news"}
# These give a predicate only for want of its own words.
_LOOSER = {
    "inception": all_forms(
        "launch open incorporate charter build construct begin commence".split()
    ),
    "headquarters": frozenset(["located", "situated"]),
}
_RATES = {("for", "each"), ("for", "every"), *(("a", unit) for unit in words("durations"))}


def check_sense(found: AnchoredMatch) -> None:
    """Raise `Unlike` or `Dropped` if a match's verb, title or name means something else here."""
    _check_establishing(found)
    _check_object(found)
    _check_deed(found)
    _check_possessor(found)
    _check_kinship(found)
    _check_nationality(found)
    _check_status(found)
    _check_field(found)
    _check_place(found)
    _check_league(found)
    _check_branch(found)
    _check_looser(found)
    _check_compound(found)
    _check_list(found)
    _check_office(found)
    _check_faculty(found)
    for filled in found.match.filled:
        if filled.slot and found.shape.kinds_for(filled.slot) == {"title"}:
            if not _is_held_at(found, filled):
                _check_title(found.units, filled)
        elif filled.slot and filled.slot.name == "value" and found.shape.leading:
            _check_product(found, found.units[filled.end - 1])


def _is_held_at(found: AnchoredMatch, title: FilledSlot) -> bool:
    """Whether a match goes on from a title to its workplace: "curator of birds at Tain Museum"."""
    units, match = found.units, found.match
    is_placed = units.symbol(title.end) == "of" and title.start == match.start
    return is_placed and any(unit.symbol == "at" for unit in units[title.end : match.end])


def _check_establishing(found: AnchoredMatch) -> None:
    """To establish a firm "as a market leader" or set it up "as a supplier" founds nothing."""
    units, match = found.units, found.match
    is_set_up = units.symbol(match.start) in forms("set") and units.symbol(match.start + 1) == "up"
    if not is_set_up and units.symbol(match.start) not in forms("establish"):
        return
    ahead = [unit.symbol for unit in units[match.start + 1 : match.end + _LONGEST_PHRASE]]
    clause = list(takewhile(lambda word: word not in (",", ";", "to", "with", "and"), ahead))
    if "as" in clause:
        role = list(takewhile(_is_in_phrase, clause[clause.index("as") + 1 :]))
        is_a_form = NAME in role[:1] or not words("forms_of_firm").isdisjoint(role)
        is_a_record = is_set_up and not words("org_labels", "parties").isdisjoint(role[-1:])
        if not is_a_form or not words("standing").isdisjoint(role):
            raise Unlike
        if is_a_record and role[-1] not in ("company", "firm", "business"):
            raise Unlike
    elif not words("arenas").isdisjoint(clause):
        raise Unlike


def _check_object(found: AnchoredMatch) -> None:
    """Raise `Unlike` if what follows an active verb is not the object that its pattern means."""
    units, match, shape = found.units, found.match, found.shape
    if shape.voice != "active":
        return
    first, following = units.symbol(match.start + 1), units.symbol(match.end)
    if first == "no" and units.symbol(match.start + 2) != "longer" and not shape.rule.negated:
        raise Unlike  # "took no legal action"
    if units.symbol(match.end - 1) == NAME and following == "<money>":
        raise Unlike  # "fined Tarn Ltd £2m" has two objects
    is_set_off = units.symbol(match.end - 1) == NAME and units.symbol(match.end - 2) in (",", ":")
    if is_set_off and is_finite(following):
        raise Unlike  # "has two sons, Lev said"
    stays = [
        unit.text or "" for unit in units[match.start : match.end] if unit.symbol == "<duration>"
    ]
    if units.symbol(match.start) in forms("spend") and any("year" not in it for it in stays):
        raise Unlike  # "spent two hours at Tesco" was no job


def _check_possessor(found: AnchoredMatch) -> None:
    """Raise `Dropped` if a noun is tied to a name past an "'s", and so to what its holder has.

    Tom is not the husband in "Ana's husband's brother, Tom" or "Tom is Ana's husband's brother",
    and nor is Lev in "Ana's husband, Lev's brother".
    """
    units, match, shape = found.units, found.match, found.shape
    is_role, is_phrase = shape.is_noun or shape.voice == "role", shape.leading is None
    if units.symbol(match.end - 1) == NAME:  # Lev is the husband in "Ana's husband Lev's car"
        is_chained = is_phrase and units.symbol(match.end - 2) == ","
    else:
        is_chained = is_role
    is_chained &= units.symbol(match.end) == "'s"
    for filled in match.filled:
        if filled.slot and filled.slot.name in ROLES and units.symbol(filled.end - 1) == NAME:
            described = [unit.symbol for unit in units[filled.start : filled.end]]
            before = units.at(filled.start - 1)
            # "Ana's husband Lev's brother Tom", but not "Tarn's CEO, Wexo's founder Ida".
            is_noun = kinds_of_noun(before.symbol) or (is_phrase and is_open(before))
            is_run_on = is_role and filled.start > match.start and bool(is_noun)
            is_chained |= described[0] == "'s" or (is_run_on and "'s" in described)
    if is_chained:
        raise Dropped("a possessive stands between the noun and the name")


def _check_deed(found: AnchoredMatch) -> None:
    """Raise `Dropped` if a lasting fact, such as a fine, is another's or is only a rate."""
    units, match = found.units, found.match
    if not found.shape.packed.timeless:
        return
    ahead = [unit.symbol for unit in units[match.end : match.end + _LONGEST_PHRASE]]
    if found.shape.voice == "active" and "behalf" in ahead:
        raise Dropped("it was done on behalf of someone else")
    if units.symbol(match.end - 1) == "<money>" and (
        tuple(ahead[:2]) in _RATES or "per" in ahead[:1]
    ):
        raise Dropped("its amount is a rate")


def _check_kinship(found: AnchoredMatch) -> None:
    """Raise `Unlike` for a noun of kinship that relates no people: "the father of Modernism"."""
    units, match = found.units, found.match
    is_unowned = units.symbol(match.start) == NAME and sex_of_noun(units.symbol(match.start + 1))
    if is_unowned and found.shape.is_noun:
        raise Unlike  # "Dear dad, Tom"
    child = units[match.end - 1]
    is_of = (
        units.symbol(match.start) in ("father", "mother") and units.symbol(child.lead - 1) == "of"
    )
    if is_of and child.referent and child.referent.kinds != PERSON:
        parts = child.word.split()
        if len(parts) == 1 or not words("common_words").isdisjoint(parts):
            raise Unlike


def _check_nationality(found: AnchoredMatch) -> None:
    """Raise `Unlike` for a nationality that opens a faith's name: "a Roman Catholic priest"."""
    for filled in found.match.filled:
        unit, following = found.units[filled.start], found.units.at(filled.end)
        is_value = filled.slot is not None and filled.slot.name == "value"
        if is_value and unit.symbol == NATIONALITY and f"{unit.word} {following.word}" in _FAITHS:
            raise Unlike


def _check_status(found: AnchoredMatch) -> None:
    """Raise `Dropped` if later words change or undo a flag, or a name from a closed set.

    Examples are "a PEP analyst", "sanctioned by the Swiss courts" and "a PEP: false positive".
    """
    units, match, packed = found.units, found.match, found.shape.packed
    has_name = any(
        each.slot and each.slot.name == "value" and units[each.start].text for each in match.filled
    )
    if not (packed.flag or (packed.values and has_name)):
        return
    is_denied = any(unit.symbol in words("negators") for unit in found.link.chain)
    is_over = units.symbol(match.end - 1) == "." or (is_denied and units.symbol(match.end) == "or")
    if not (is_over or is_whole(units, match.end - 1)):
        raise Dropped("it is part of a longer phrase, which may mean something else")
    rest = [each for unit in units[match.end - 1 :] for each in (unit, *(unit.aside or ()))][1:]
    if any(unit.word in words("reversals") for unit in rest):
        raise Dropped("the words after it may take it back")


def _check_field(found: AnchoredMatch) -> None:
    """Raise `Unlike` for a title that shows no job: "founder of Tarn", "Head of Retail Sales"."""
    units, match = found.units, found.match
    last = units[match.end - 1]
    titles = (it for it in match.filled if it.slot and it.slot.kind == "title")
    held = {units[each.end - 1].word for each in titles}
    if found.shape.predicate == "employer" and held and held <= {"founder", "co-founder"}:
        raise Unlike
    if found.shape.voice != "role" or not last.text or last.has_article:
        return
    is_after_title = units.symbol(match.end - 2) in ("for", "of")
    is_field = _FIELD_WORDS.issuperset(last.word.split()) and last.word not in words("firms")
    is_field &= last.word.rpartition(" ")[2] not in _FIRM_NOUNS
    if is_after_title and is_field and found.shape.predicate == "employer":
        raise Unlike


def _check_league(found: AnchoredMatch) -> None:
    """Raise `Unlike` where a player "moves to" a league, which is no team and no town."""
    leading, last = found.shape.leading, found.units[found.match.end - 1]
    is_move = found.shape.predicate == "residence" or (leading and leading.kind == "player")
    if is_move and last.referent:
        head = last.referent.name.lower().rpartition(" ")[2]
        if head.endswith(("league", "liga", "division", "championship", "premiership")):
            raise Unlike


def _check_looser(found: AnchoredMatch) -> None:
    """Raise `Dropped` for "launched in" after "founded in", and "located in" after "based in"."""
    units, predicate = found.units, found.shape.predicate
    if units.symbol(found.match.start) not in _LOOSER.get(predicate, ()):
        return
    subjects = {units[index].referent for index in found.link.subjects}
    if any(it.predicate == predicate and it.subject in subjects for it in found.context.earlier):
        raise Dropped("closer words have just given its value")


def _check_branch(found: AnchoredMatch) -> None:
    """Raise `Unlike` for "Tarn of America", where "Tarn" only looks short for "Tarn Australia"."""
    units, start = found.units, found.match.start
    first = units[start]
    is_of = found.shape.predicate == "headquarters" and units.symbol(start + 1) == "of"
    if is_of and first.text and first.referent and " " not in first.text:
        raise Unlike


def _check_faculty(found: AnchoredMatch) -> None:
    """Raise `Unlike` for a subject or a department that only its school tells from others.

    Examples are "Professor of Ocean Engineering at" and "the Department of Botany at".
    """
    if found.shape.predicate not in ("employer", "educated_at"):
        return
    units = found.units
    values = [it for it in found.match.filled if it.slot and it.slot.name == "value"]
    for each in values[:-1]:
        unit = units[each.end - 1]
        is_field = units.symbol(each.start - 1) in ("of", "in") and not unit.has_article
        is_generic = unit.word.startswith(("department ", "school ", "faculty ", "college "))
        if units.symbol(each.end) in ("at", "of") and (is_field or is_generic):
            raise Unlike


def _check_office(found: AnchoredMatch) -> None:
    """Raise `Unlike` for a firm's post, which is no public office: "President of the Company"."""
    units, end = found.units, found.match.end
    if found.shape.predicate != "position_held":
        return
    if units.symbol(end) == "of" and units.at(end + 1).anaphor in words("firm_nouns"):
        raise Unlike


def _check_list(found: AnchoredMatch) -> None:
    """Raise `Unlike` for "the parent of Tarn, Wexo and Orrin", where Wexo is not that parent."""
    units, shape, end = found.units, found.shape, found.match.end
    last = units[end - 1]
    if shape.leading or not (shape.is_noun and last.referent) or last.referent.kinds == PERSON:
        return
    is_second = units.symbol(end - 2) == "," and bool(units.at(end - 3).text)
    is_second &= any(it.symbol == "of" for it in units[found.match.start : end])
    following = end + (units.symbol(end) == ",")
    if is_second and (units.symbol(following) == "and" or units.at(following).text):
        raise Unlike


def _check_compound(found: AnchoredMatch) -> None:
    """Raise `Unlike` for a noun that only qualifies the next: "a Tain Radio member station"."""
    units, end = found.units, found.match.end
    following = kinds_of_noun(units.symbol(end))
    if units.symbol(end - 1) == "member" and following and not following >= PERSON:
        raise Unlike


def _check_place(found: AnchoredMatch) -> None:
    """Raise `Dropped` for the wider place of "born in Tain in Ross", so that Tain is the value."""
    units, end = found.units, found.match.end
    wider = units[end - 1].lead
    if found.shape.packed.value_kinds != PLACE or wider - 3 <= found.match.start:
        return
    nearer = units[wider - 2]
    is_chain = units.symbol(wider - 3) in ("in", "at") and units.symbol(wider - 1) == "in"
    is_chain &= not (nearer.has_article and found.shape.packed.timeless)  # a house, most often
    if is_chain and nearer.referent and nearer.referent.may_be(PLACE):
        raise Dropped("a nearer place is named")


def _is_in_phrase(word: str) -> bool:
    return word not in CLOSED or word in ("a", "an")


def _check_title(units: Units, filled: FilledSlot) -> None:
    """Raise `Unlike` for a part in one matter: "the author of the report", "Ana's doctor"."""
    first, last = units[filled.start], units[filled.end - 1]
    following = units.symbol(filled.end)
    said = [word for unit in units[filled.start : filled.end] for word in unit.word.split()]
    is_post = not POSTS.isdisjoint(word.removeprefix("co-") for word in said)
    possessive = next((i for i in (1, 2) if units.symbol(filled.start - i) == "'s"), 0)
    if possessive and not _is_organisation(units.at(filled.start - possessive - 1), is_post):
        raise Unlike
    head = head_of(units, filled.end + 1)
    if following == "of":
        is_held = head is not None and _is_organisation(units[head], is_post)
        if not (is_held and (is_post or len(said) > 1)) and last.word != "professor":
            raise Unlike
    elif following == "and" and units.symbol(filled.end + 2) == "of" and not is_post:
        if head_of(units, filled.end + 3) is None:
            raise Unlike  # "a developer and operator of clinics"
    elif first.has_article and not is_post and following not in ("at", "for", "with", NAME):
        raise Unlike


def _is_organisation(unit: Unit, is_post: bool) -> bool:
    """Whether a unit can be where a title is held. For a trade, it must be known to be."""
    if unit.referent is None:
        noun = kinds_of_noun(unit.anaphor or "") or frozenset()
        return is_post and (unit.anaphor in ("we", "it") or not noun.isdisjoint(ORG))
    if is_post:
        return unit.referent.may_be(ORG | PLACE) and not unit.referent.is_known_as(PERSON | WORK)
    return unit.referent.is_known_as(ORG)


def _check_product(found: AnchoredMatch, unit: Unit) -> None:
    """Raise `Dropped` if what someone joins, leaves or moves to may be a product: "Premium"."""
    shape, referent = found.shape, unit.referent
    if not (referent and unit.text) or shape.packed.subject_kinds != PERSON:
        return
    if shape.rule.event not in ("start", "end") or shape.packed.value_kinds == PERSON:
        return
    if referent.is_known_as(ORG | PLACE) or any(map(kinds_of_noun, referent.nouns)):
        return
    parts = unit.word.split()
    is_plain = shape.rule.fallback and words("common_words").issuperset(parts)
    is_plain &= unit.word not in words("plain_towns")
    if is_plain or parts[-1] in words("tiers") or unit.word in words("products"):
        raise Dropped(f"{referent.name} may be a product or a plan")
