"""Reads the keys of the user's record by the packs' labels, and checks each value's form."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC
from typing import NamedTuple

from claimledger.english.lexicon import split
from claimledger.errors import InputError
from claimledger.extract.grammar.literals import contact_literals
from claimledger.extract.grammar.patterns.shapes import Label
from claimledger.extract.kinds import ANY, PERSON, Kinds
from claimledger.extract.regexes import regex
from claimledger.extract.rules.book import Rulebook
from claimledger.extract.rules.pack import PackedPredicate
from claimledger.extract.tables.blanks import Blanks
from claimledger.extract.tool_results import keys
from claimledger.extract.tool_results.keys import Words, singular
from claimledger.extract.tool_results.nodes import Node
from claimledger.extract.tool_results.records import UserRecord, name_in
from claimledger.model.checks import check_text
from claimledger.model.values import Value, read_value, typed_value

# Labels that mean something else in JSON: a title is "Ms", and a role is "admin".
_MISLEADING = split(
    "title role position number party education has uses does needs fine born died name"
)
# What programs call things that the packs have other words for.
_SYNONYMS = {
    "city": "residence",
    "town": "residence",
    "mail": "email",
    "msisdn": "phone",
    "birth place": "birthplace",
    "salary": "income",
    "annual income": "income",
    "annual salary": "income",
    "preferred language": "language",
    "preferred contact method": "contact preference",
    "subscription plan": "plan",
    "plan name": "plan",
    "employer name": "employer",
    "account balance": "balance",
    "customer status": "account status",
    "policy no": "policy number",
    "membership no": "membership number",
    "account no": "account number",
    "account ref": "account reference",
}
# Claimed under their own names, as a form's fields are.
_OWN_NAMES = keys.HELPERS | split(
    """
    balance policy_number membership_number account_number patient_id member_id employee_id
    student_id cover tariff credit_limit renewal_date account_reference
    """
)
_NOISE = split("current primary main default registered is verified")
# Whatever else a record is about, these are a person's.
_ONLY_PERSONAL = ("date_of_birth", "place_of_birth", "citizenship", "customer_id")
_CONTACTS = ("address", "residence", "phone", "email")
_FIRMS = split("employment medical health bank banking subscription compliance screening")
_FIRMS_NAME = [
    (firm, *name) for firm in ("bank", "company", "provider", "insurer") for name in ((), ("name",))
]
# The member that has an object's value.
_INNER = split("value name text amount formatted display label")
_INNER_CONTACT = split("number address email phone e")
_ADDRESS_PARTS = [
    split(listed)
    for listed in (
        "flat apartment unit",
        "housenumber number buildingnumber",
        "line lines addressline street streetaddress streetname address",
        "city town locality",
        "state region county province",
        "postcode postalcode zip zipcode",
    )
]
_OTHER_USES = split("old previous former emergency fax billing shipping delivery temp")
_MASKED = regex(
    r"(?i)[*•]{2}|x{4}|redacted|masked|^(?:string|hidden|withheld|pending|true|false|0+)$"
    r"|^[<{\[$].*[>}\]]$|^(?:no-?reply|none|unknown|null|no-?email)@|^0{4}-|^0001-|^1900-01-01"
    r"|^[0 ()+-]+$"
)
_LONGEST_VALUE = 200


class Field(NamedTuple):
    """One value of the user's, and the node that gives it."""

    node: Node
    predicate: str
    value: Value
    negated: bool = False
    is_timeless: bool = False


class Labels:
    """The predicates of a person, by their names and by the packs' labels for them."""

    def __init__(self, rulebook: Rulebook, listed: Mapping[str, Sequence[Label]]) -> None:
        self._predicates, self._listed = rulebook.predicates, listed

    def named(self, key: Words) -> tuple[str, PackedPredicate | None] | None:
        """The predicate that a key means. Its definition is None if no pack has one."""
        while key:
            for words in (key, (*key[:-1], singular(key[-1]))):
                if found := self._exactly(" ".join(words)):
                    return found
            if key[0] not in _NOISE | keys.PARTIES:
                break
            key = key[1:]
        return None

    def _exactly(self, label: str) -> tuple[str, PackedPredicate | None] | None:
        if label in _MISLEADING or singular(label) in _MISLEADING:
            return None
        label = label.replace("e mail", "email") if label.startswith("e ") else label
        label = _SYNONYMS.get(label, label)
        own = label.replace(" ", "_")
        listed = (it.predicate for it in self._listed.get(label, ()) if not it.is_inverse)
        for name in (own, *listed):
            if name in self._predicates and self._predicates[name].subject_kinds >= PERSON:
                return name, self._predicates[name]
        return (own, None) if label in _OWN_NAMES else None


def fields_of(record: UserRecord, labels: Labels) -> Iterator[Field]:
    """The fields of a record. Those of its sections are not among them."""
    node = record.node
    # A bank's details or an employment have an address and a number, which are not the user's.
    is_a_firms = not _FIRMS.isdisjoint(node.key) or (
        not name_in(node)[0] and any(it.key in _FIRMS_NAME for it in node.members)
    )
    is_listed = " ".join((*node.key[-1:], "id")) in _OWN_NAMES
    for member in node.members:
        # Under "account", "status" is "account status".
        joined = (*node.key[-1:], *member.key) if member.key != ("id",) or is_listed else ()
        named = labels.named(member.key) or labels.named(joined)
        if not named or (is_a_firms and named[0] in _CONTACTS):
            continue
        is_personal = named[0] in _ONLY_PERSONAL or not keys.PARTIES.isdisjoint(member.key)
        for field in _read(member, node, *named) if is_personal or not record.is_shared else ():
            yield field
            for part in field.node.members if field.predicate == "address" else ():
                if (town := labels.named(part.key)) and town[0] == "residence":
                    yield from _read(part, member, *town)


def name_of(record: UserRecord) -> Iterator[Field]:
    """The name that a record is in, if one member has all of it."""
    name, _ = name_in(record.node)
    for member in record.node.members:
        if name and member.text == name:
            with suppress(InputError):
                text = check_text(name, "value", limit=_LONGEST_VALUE)
                yield Field(member, "name", typed_value("text", text))


def _read(node: Node, parent: Node, name: str, packed: PackedPredicate | None) -> Iterator[Field]:
    """The fields in a member, which may be a list. None if it has several and only one can hold."""
    found = []
    for each in filter(_is_in_use, node.items or [node]):
        with suppress(InputError):
            value, negated = _value(each, parent, packed)
            found.append(Field(each, name, value, negated, bool(packed and packed.timeless)))
    if len(found) == 1 or (packed and packed.cardinality == "many"):
        yield from found


def _is_in_use(node: Node) -> bool:
    """Whether a value is not marked as over, or as being for something other than its owner."""
    for member in node.members:
        key, text = member.key[-1:], (member.text or "").lower()
        if key in (("type",), ("use",), ("label",), ("kind",), ("status",)):
            is_work = text in ("work", "office", "business") and "address" in map(
                singular, node.key
            )
            if (
                is_work
                or text in ("inactive", "deleted", "stopped")
                or _OTHER_USES.intersection(text.split("_"))
            ):
                return False
        is_off = key in (("active",), ("current",), ("valid",)) and text == "false"
        is_over = member.key[:1] in (("end",), ("ended",), ("deleted",), ("until",), ("to",))
        if is_off or ((is_over or member.key == ("valid", "to")) and text not in ("", "false")):
            return False
    return True


def _value(node: Node, parent: Node, packed: PackedPredicate | None) -> tuple[Value, bool]:
    """A node's value, and whether it is a denial. Raises `InputError` if its form is wrong."""
    kinds = packed.value_kinds if packed else frozenset()
    if packed and packed.flag and node.text in ("true", "false"):
        return typed_value("text", packed.flag), node.text == "false"
    text = _address(node) if "address" in kinds and node.members else _text(node, kinds)
    text = " ".join(check_text(text, "value", limit=_LONGEST_VALUE).split())
    if _MASKED.search(text) or not Blanks().of_values([text, "other"])[0]:
        raise InputError("it is a placeholder")
    currency = next(
        (it.text for it in (*node.members, *parent.members) if it.key[:1] == ("currency",)), None
    )
    if packed is None:
        if " ".join(node.key) in keys.HELPERS and re.search(r"[\d@]", text):
            raise InputError("it is an identifier, and no name")
        is_sum = currency and node.key[-1:] == ("balance",)
        return read_value(f"{currency} {text}".upper() if is_sum else text, UTC), False
    if packed.values:
        spelt = text.lower().replace("_", " ")
        for value, spellings in packed.values.items():
            if spelt in spellings:
                return typed_value("text", packed.flag or value), value == f"not {packed.flag}"
        raise InputError("it is none of the predicate's values")
    if not kinds.isdisjoint(["email", "phone", "iban"]):
        whole = [it for it in contact_literals(text) if it.end - it.start == len(text)]
        if not (whole and whole[0].kind in kinds):
            raise InputError("it is no contact detail of this kind")
        text = whole[0].text
    elif packed.value_type == "date":
        return read_value(re.sub(r"[T ]\d\d:.*", "", text), UTC, "date"), False
    elif (
        packed.value_type == "money"
        and currency
        and text[-1].isdigit()
        and text[0] in "-0123456789"
    ):
        text = f"{currency.upper()} {text}"
    elif (kinds & ANY or "address" in kinds) and not re.search(r"[^\W\d_]{2}", text):
        raise InputError("it is an identifier, and no name")
    return typed_value(packed.value_type, text), False


def _text(node: Node, kinds: Kinds) -> str | None:
    """A scalar's text, or that of the member which holds an object's value."""
    names = _INNER if kinds.isdisjoint(_CONTACTS) else _INNER | _INNER_CONTACT
    inner = [it for it in node.members if it.text and it.key and names.issuperset(it.key)]
    inner.sort(key=lambda it: it.key == ("label",))
    return (name_in(node)[0] if not inner else inner[0].text) if node.members else node.text


def _address(node: Node) -> str | None:
    """An address on one line, if it has a street."""
    parts = [
        [
            text
            for member in node.members
            if "".join(member.key) in names
            for text in Blanks().of_values([it.text or "" for it in member.items or [member]])
            if text.strip()
        ]
        for names in _ADDRESS_PARTS
    ]
    flat, number, street, *rest = parts
    if not street:
        return next(
            (it.text for it in node.members if it.key[:1] in (("formatted",), ("full",))), None
        )
    lines = [
        *flat,
        " ".join([*number, street[0]]),
        *street[1:],
        *(it for part in rest for it in part),
    ]
    return ", ".join(lines)
