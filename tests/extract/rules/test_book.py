"""How packs are put together, and how later built-in names give way to a user's."""

from datetime import UTC

import pytest

from claimledger import InputError
from claimledger.extract import Rulebook, built_in_packs, read, rulebook
from claimledger.extract.rules.pack import load
from claimledger.model.reserved import RESERVED_PREDICATES
from claimledger.model.sources import read_source

AUDITS = """\
name = "audits"
[predicates.assessor]
subject = "org"
value = "org"
cardinality = "one"
nouns = ["assessor"]
[predicates.counsellor.rules.counsel]
clauses = ["{value} counsel {subject}"]
"""
ADVICE = """\
name = "advice"
[predicates.counsellor]
subject = "org"
value = "org"
includes = ["assessor"]
[predicates.assessor.rules.vet]
clauses = ["{value} vet {subject}"]
"""
OWN = """\
name = "audits"
[predicates.assessor]
subject = "org"
value = "org"
[predicates.assessor.rules.inspect]
clauses = ["{value} inspect {subject}"]
"""
ADDED = """\
name = "mine"
[predicates.assessor.rules.inspect]
clauses = ["{value} inspect {subject}"]
"""
TEXT = (
    "The assessor of Tarn Ltd is Roe LLP. Lind LLP vets Tarn Ltd. Orrin LLP inspects Tarn Ltd. "
    "Wexo LLP counsels Tarn Ltd."
)


def book_of(built_in, own=()):
    later = [load(it, "built in") for it in built_in]
    return Rulebook([*built_in_packs(), *later], [load(it, "own") for it in own])


def found_by(book):
    drafts = read(read_source("s", TEXT, {}, UTC), UTC, book).drafts
    return {
        (it.predicate, it.value.text) for it in drafts if it.predicate in ("assessor", "counsellor")
    }


def test_built_in_packs_may_add_rules_to_each_other_in_any_order():
    one, other = book_of([AUDITS, ADVICE]), book_of([ADVICE, AUDITS])
    assert one.hash == other.hash
    assert found_by(one) == {
        ("assessor", "Roe LLP"),
        ("assessor", "Lind LLP"),
        *(("counsellor", firm) for firm in ("Roe LLP", "Lind LLP", "Wexo LLP")),
    }


def test_a_users_definition_and_pack_name_win_over_later_built_in_ones():
    book = book_of([AUDITS, ADVICE], [OWN])
    assert book.predicate("assessor").cardinality == "many"
    assert [pack.place for pack in book.own] == ["own"]
    assert found_by(book) == {("assessor", "Orrin LLP"), ("counsellor", "Wexo LLP")}


def test_a_users_pack_may_add_rules_to_a_later_built_in_predicate():
    found = found_by(book_of([AUDITS, ADVICE], [ADDED]))
    assert {("assessor", "Roe LLP"), ("assessor", "Orrin LLP")} <= found


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("assessor", "ceo", "ceo is already defined"), ("audits", "people", "another pack is named")],
)
def test_the_first_releases_names_are_still_reserved(old, new, cause):
    with pytest.raises(InputError, match=cause):
        Rulebook(built_in_packs(), [load(OWN.replace(old, new), "own")])


def test_a_user_may_define_every_predicate_that_is_not_reserved():
    built_in = rulebook(()).predicates.keys()
    assert len(RESERVED_PREDICATES) == 41
    assert built_in >= RESERVED_PREDICATES
    later = sorted(built_in - RESERVED_PREDICATES)
    tables = (f'[predicates.{name}]\nsubject = "person"\nvalue = "number"\n' for name in later)
    book = rulebook(('name = "mine"\n' + "".join(tables),))
    assert all(book.predicate(name).value_type == "number" for name in later)
    assert all(pack.predicates.keys().isdisjoint(later) for pack in book.packs[:-1])
