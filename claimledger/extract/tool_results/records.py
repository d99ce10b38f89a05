"""Finds the objects in a tool's result that are about the user.

An object that has a name is the user's if the name is, or if the user asked for their own record
and it is the only one. One that has none is the user's only if its key, or the tool's name, says
so. Any word that is not known counts against it.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from claimledger.english import lexicon
from claimledger.extract.regexes import regex
from claimledger.extract.tool_results import keys
from claimledger.extract.tool_results.keys import Words, singular, words_of
from claimledger.extract.tool_results.nodes import Node
from claimledger.model.names import name_key
from claimledger.results import Entity

# What the keys above an object say of it: that it is the user's own, a customer's, a section of the
# user's record, nobody's, or another's.
_Owner = Literal["self", "party", "section", "open", "other"]

_NAMES = {"name", "fullname", "displayname", "legalname", "realname"}
_FIRST = {"firstname", "givenname", "givennames", "forename", "first", "given"}
_LAST = {"lastname", "familyname", "surname", "last", "family"}
_IDENTIFIERS = {
    "id",
    "userid",
    "customerid",
    "clientid",
    "username",
    "login",
    "sub",
    "uid",
    "email",
}
# Only a person's record has one of these.
_PERSONAL = {"dateofbirth", "birthdate", "dob", "birthday", "customerid", "userid", "clientid"}
_PERSONAL |= {"patientid", "memberid", "employeeid", "studentid"}
_NEUTRAL = keys.WRAPPERS | keys.VERBS
_FIELDS = frozenset(["address", "email", "phone", "number", "status", "plan", "balance", "iban"])
_ANONYMOUS = "user"
_PERSON = regex(r"[A-ZÀ-Þ][a-zß-ÿ]+(?:[ -][A-ZÀ-Þ][a-zß-ÿ]+){1,3}")
_PRODUCT = regex(r"(?i)\A\w*\s?(?:account|savings|saver|checking)\Z")


class UserRecord(NamedTuple):
    """An object about the user. If it `is_shared`, some of its keys are about something else."""

    node: Node
    is_shared: bool


def user_records(
    documents: Sequence[Node], user: Entity, tool: str, *, is_requested: bool = False
) -> list[UserRecord]:
    """The objects that are about the user. None if there are namesakes among them.

    `is_requested` says that the user had asked for their own record.
    """
    owner = _owner(tuple(it for it in words_of(tool) if it not in _FIELDS), "open")
    if len(documents) > 1 and owner != "self":
        owner = "other"
    found = [record for each in documents for record in _records(each, user, owner)]
    if is_requested and not found:
        holders = [it for each in documents for it in _holders(each, owner)]
        if len(holders) == 1 and _may_be_alias(holders[0], user):
            alias = Entity(name_in(holders[0])[0] or user.name, user.id)
            found = [record for each in documents for record in _records(each, alias, owner)]
    parents = [re.sub(r"\[\d+\]", "[]", record.node.path) for record in found]
    return found if len(set(parents)) == len(parents) else []


def _holders(node: Node, owner: _Owner) -> Iterator[Node]:
    """The outermost objects that name a customer, a patient or the like."""
    for item in node.items:
        yield from _holders(item, owner if len(node.items) == 1 else "other")
    name, is_by_role = name_in(node)
    if owner == "other" or _has_failed(node):
        return
    if name:
        is_held = is_by_role and any(
            it.text == name and keys.PARTIES & {*it.key} for it in node.members
        )
        is_personal = any("".join(it.key) in _PERSONAL for it in node.members)
        is_person = is_held or (not is_by_role and (owner in ("self", "party") or is_personal))
        is_thing = not lexicon.words("closing_forms", "firm_words", "plan_names").isdisjoint(
            name.lower().split()
        )
        if is_person and _PERSON.fullmatch(name) and not is_thing:
            yield node
        return
    for member in node.members:
        if keys.UNSETTLED.isdisjoint(member.key):
            yield from _holders(member, _owner(member.key, owner))


def _may_be_alias(holder: Node, user: Entity) -> bool:
    """Whether a record in another name may be the user's. A relative's or another id's is not."""
    own, given = (name_key(it).split() for it in (user.name, name_in(holder)[0] or ""))
    is_relative = len(own) > 1 and own[-1] == given[-1] and own[0][0] != given[0][0]
    is_related = any(it.text and not keys.RELATIONS.isdisjoint(it.key) for it in holder.members)
    return not (is_relative or is_related or _has_other_identifier(holder, user))


def _records(node: Node, user: Entity, owner: _Owner) -> Iterator[UserRecord]:
    for item in node.items:
        yield from _records(item, user, owner if len(node.items) == 1 else "other")
    if not node.members or _has_failed(node):
        return
    name, is_by_role = name_in(node)
    has_things = any(
        it.text and not keys.THINGS.isdisjoint(it.key) and keys.PARTIES.isdisjoint(it.key)
        for it in node.members
    )
    if name:
        is_users = _is_named(name, user) or (_is_nameless(user) and _is_meant(node, user, owner))
    else:
        is_personal = owner == "open" and any("".join(it.key) in _PERSONAL for it in node.members)
        is_personal |= owner == "open" and _is_named(" ".join(_mailbox(node)), user)
        is_users = (owner in ("self", "party", "section") or is_personal) and not _is_anothers(
            node, user
        )
        # An order or a payee has the user's id too.
        is_users |= owner != "other" and _has_identifier(node, user)
    is_shared = has_things and (is_by_role or not name)
    if is_users:
        yield UserRecord(node, is_shared)
    inherited: _Owner = "other" if (name or _is_anothers(node, user)) and not is_users else owner
    for member in node.members:
        if is_users and (name or owner not in ("self", "party")):
            below: _Owner = "section" if _is_section(member.key) else "other"
        else:
            below = _owner(member.key, inherited)
        if keys.UNSETTLED.isdisjoint(member.key):
            inner = list(
                _records(member, user, "other" if is_shared and below == "section" else below)
            )
            yield from inner
            # In {"employee": ..., "manager": ...}, the manager is that employee's.
            is_beside = not is_users and bool(inner) and inner[0].node is member
            if is_beside and keys.PARTIES & {*member.key} and not name:
                helpers = tuple(it for it in node.members if " ".join(it.key) in keys.HELPERS)
                yield from [UserRecord(node._replace(members=helpers), False)] if helpers else []


def _owner(words: Words, above: _Owner) -> _Owner:
    telling = {singular(word) for word in words if word not in _NEUTRAL}
    known = keys.SELF | keys.PARTIES | set(map(singular, keys.SECTIONS))
    if above == "other" or not telling <= known:
        return "other"
    if "contacts" in words or words == ("bank",):
        return "other"
    if telling & keys.SELF or above == "self":
        return "self"
    if telling & keys.PARTIES or "account" in telling:
        return "party"
    # "Contact" is a person, and "contact details" are anyone's.
    return "other" if above == "open" and words[-1:] == ("contact",) else above


def _is_section(key: Words) -> bool:
    """Whether an object under this key, in a person's record, is about that same person."""
    return (
        bool(key)
        and (keys.WRAPPERS | keys.SECTIONS | keys.PARTIES).issuperset(key)
        and key != ("bank",)
    )


def name_in(node: Node) -> tuple[str | None, bool]:
    """The name of whom or what an object is about, and whether a key such as "patient" gave it."""
    texts = {"".join(it.key): it.text for it in node.members if it.text and it.text.strip()}
    for member in node.members:
        if (
            member.key == ("name",)
            and (inner := member.items[0] if member.items else member).members
        ):
            texts |= {
                "".join(it.key): it.text or (it.items and it.items[0].text) or ""
                for it in inner.members
            }
    parts = [texts[key] for listed in (_FIRST, _LAST) for key in texts if key in listed]
    whole = next((texts[key] for key in texts if key in _NAMES or key == "full"), None)
    if whole and _PRODUCT.search(whole):
        whole = None
    if parts or whole:
        return " ".join(parts) if len(parts) > 1 or not whole else whole, False
    for member in node.members:
        role = set(member.key) - {"name", "full", "account", "first", "last"}
        is_name = member.text and not re.search(r"[\d@_]|^(?:true|false)$", member.text)
        is_role = role <= (keys.PARTIES - {"crm", "kyc", "profile"}) | {
            "owner",
            "contact",
            "person",
        }
        if role and is_role and is_name:
            return member.text, True
    return None, False


def _is_named(name: str, user: Entity) -> bool:
    """Whether a name is the user's: "Roe, Ana" and "Ana M. Roe" are, and "Roe" is not."""
    own, given = (name_key(it).replace(",", " ").split() for it in (user.name, name))
    if min(len(own), len(given)) < 2:
        return own[:1] == given[:1]
    has_middle = (own[0], own[-1]) == (given[0], given[-1]) and 2 in (len(own), len(given))
    return has_middle or sorted(own) == sorted(given)


def _is_nameless(user: Entity) -> bool:
    """Whether the host knows the user by no name, but as "user", "u-17" or the like."""
    return user.name == _ANONYMOUS or bool(re.search(r"[\d@_]", user.name))


def _is_meant(node: Node, user: Entity, owner: _Owner) -> bool:
    is_assumed = owner == "self" or (owner == "party" and user.name == _ANONYMOUS)
    return (is_assumed and "contact" not in node.key) or _has_identifier(node, user)


def _has_identifier(node: Node, user: Entity) -> bool:
    own = {user.name, user.id} - {None, _ANONYMOUS}
    stated = (it for it in node.members if it.text in own and "".join(it.key) in _IDENTIFIERS)
    # Anything may have the id 7.
    return any(it.key != ("id",) or not str(it.text).isdigit() for it in stated)


def _is_anothers(node: Node, user: Entity) -> bool:
    """Whether an object with no name shows that it is not the user's, by its holder or its id."""
    for member in node.members:
        text = member.text or ""
        if text and not keys.RELATIONS.isdisjoint(member.key):
            return True
        is_name = _PERSON.fullmatch(text) and keys.UNNAMING.isdisjoint(member.key)
        if is_name and not _is_named(text, user):
            return True
        if member.members and set(member.key) <= keys.PARTIES | {"owner", "account"}:
            name, _ = name_in(member)
            if name and not (_is_named(name, user) or _is_nameless(user)):
                return True
    mailbox, names = _mailbox(node), name_key(user.name).split()
    is_unlike = not any(part[:3] == name[:3] for part in mailbox for name in names)
    if len(mailbox) == 2 and min(map(len, mailbox)) > 2 and is_unlike and not _is_nameless(user):
        return True
    return _has_other_identifier(node, user)


def _has_other_identifier(node: Node, user: Entity) -> bool:
    own = user.id or (user.name if _is_nameless(user) else "")
    stated = [
        it.text
        for it in node.members
        if it.text and "".join(it.key) in ("customerid", "userid", "clientid")
    ]
    # Ids of another shape are those of another system.
    alike = [it for it in stated if re.sub(r"\d+", "0", it) == re.sub(r"\d+", "0", own)]
    return bool(alike) and own not in alike


def _mailbox(node: Node) -> list[str]:
    """The words before the @ of an object's own e-mail address: "ana" and "roe"."""
    for member in node.members:
        if "".join(member.key) in ("email", "emailaddress") and member.text:
            return re.findall("[a-z]+", member.text.lower().partition("@")[0])
    return []


def _has_failed(node: Node) -> bool:
    said = {"".join(it.key): it.text or (it.members and "true") for it in node.members}
    return (
        any(said.get(key) not in (None, "false", ()) for key in ("error", "iserror"))
        or any(said.get(key) == "false" for key in ("success", "ok", "found", "match", "valid"))
        or str(said.get("status")).lower() in ("error", "failed", "not_found", "not found")
    )
