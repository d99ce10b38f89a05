"""The names that users have given, which say who a handle or a nameless speaker is."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from claimledger.algebra.slots import SlotKey
from claimledger.english.word_names import ROLES
from claimledger.ledger.db.prefix import Prefix, batched
from claimledger.ledger.tables.claims import slots_by
from claimledger.ledger.tables.slots import read_slots, timelines_of
from claimledger.ledger.tables.traces import Trace, traced_in
from claimledger.model.claims import CitedClaim
from claimledger.model.names import name_key

_WHOLE = ("name", "full_name", "legal_name")
_GIVEN = ("first_name", "given_name", "forename")
_SURNAME = ("last_name", "surname", "family_name")
_PREDICATES = (*_WHOLE, *_GIVEN, *_SURNAME)
_LETTER, _SIGN = re.compile(r"[^\W\d_]"), re.compile(r"[\d@_]")


class Introduction(NamedTuple):
    """That a subject, such as "user" or "u123", is called `name`. `source` is where it says so."""

    source: int
    scope: str | None
    subject: str
    subject_id: str | None
    name: str
    # Whether the subject said it themselves.
    is_spoken: bool

    @property
    def is_nameless(self) -> bool:
        """Whether the subject is a role, which in another thread is someone else."""
        return self.subject.lower() in ROLES and not self.subject_id


def all_introductions(prefix: Prefix) -> list[Introduction]:
    """Those that the live claims make. This scans the index of claims."""
    claims = _claims_in(prefix, slots_by(prefix, "predicate", _PREDICATES))
    return introductions_in(claim for claim in claims if not claim.retraction)


def introductions_of(prefix: Prefix, subjects: Iterable[str]) -> list[Introduction]:
    """Those that have ever been made of these subjects."""
    keys = {name_key(subject, prefix.version) for subject in subjects}
    slots = (SlotKey(key, predicate) for key in keys for predicate in _PREDICATES)
    return introductions_in(_claims_in(prefix, slots))


def _claims_in(prefix: Prefix, slots: Iterable[SlotKey]) -> Iterator[CitedClaim]:
    for batch in batched(sorted(slots), 500):
        for timeline in timelines_of(read_slots(prefix, batch).values()):
            yield from timeline.claims


def introductions_in(claims: Iterable[CitedClaim]) -> list[Introduction]:
    """Those that these claims make, in order, but for a subject that has a full name already.

    Otherwise Bob Ito could make his conversations hers, by saying that he is Imara Doyle.
    """
    found, parts = [], defaultdict[object, dict[bool, str]](dict)
    naming = {claim.entry: claim for claim in claims if claim.predicate in _PREDICATES}
    for _, claim in sorted(naming.items()):
        subject, name = claim.subject, claim.value.text
        if claim.negated or (" " in subject.name and not _SIGN.search(subject.name)):
            continue
        is_speaker = name_key(claim.speaker or "") == name_key(subject.name)
        is_spoken = is_speaker and claim.origin in ("user", "document")
        made = Introduction(
            claim.source_entry, claim.citation.scope, subject.name, subject.id, name, is_spoken
        )
        if claim.predicate in _WHOLE:
            found.append(made)
            continue
        known = parts[made.scope, subject.name, subject.id, made.is_nameless and made.source]
        known[claim.predicate in _GIVEN] = name
        if len(known) == 2:
            found.append(made._replace(name=f"{known[True]} {known[False]}"))
    return found


def is_handle(prefix: Prefix, made: Introduction) -> bool:
    """Whether the subject stands for one person: a user, or a key such as "c17".

    A form about a firm can have a `name` too, and a bare number may be a row of any table.
    """
    if made.is_nameless:
        return False
    is_key = bool(_LETTER.search(made.subject) and _SIGN.search(made.subject))
    speaker = Trace("speaker", name_key(made.subject))
    return is_key or made.is_spoken or bool(traced_in(prefix, speaker, None, most=1))
