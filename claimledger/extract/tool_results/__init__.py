"""Claims about the user from a tool's JSON result. Each cites its path, such as `$.customer.email`.

`nodes` parses the JSON and keeps its places, `records` finds the objects that are about the user,
and `fields` reads their keys by the packs' labels. `keys` has the words that all of them go by.
`requests` says whether the user asked for their own record.
"""

from claimledger.algebra.readings import TOOL
from claimledger.extract.grammar.patterns.compiler import compiled
from claimledger.extract.rules.book import Rulebook
from claimledger.extract.tool_results.fields import Labels, fields_of, name_of
from claimledger.extract.tool_results.nodes import documents
from claimledger.extract.tool_results.records import user_records
from claimledger.extract.tool_results.requests import OWN_RECORD
from claimledger.model.claims import Draft
from claimledger.model.names import name_key
from claimledger.model.reserved import ATTRIBUTE, BUILT_IN
from claimledger.model.sources import Source
from claimledger.results import Entity, FrozenMap


def about_user(source: Source, rulebook: Rulebook) -> list[Draft]:
    """The claims of a tool's result about the user in whose conversation it came."""
    if source.user is None:
        return []
    text, user = source.text or "", Entity(source.user, source.user_id)
    labels = Labels(rulebook, compiled(rulebook).labels)
    seen = source.time if source.time and not source.time.is_window else None
    tool = [(TOOL, source.title)] if source.title else []
    drafts: dict[object, Draft] = {}
    is_requested = source.asked == OWN_RECORD
    for record in user_records(
        documents(text), user, source.title or "", is_requested=is_requested
    ):
        is_named = is_requested and rulebook.is_built_in("name")
        for field in (*(name_of(record) if is_named else ()), *fields_of(record, labels)):
            if field.value.type in ("entity", "text") and name_key(field.value.text) == name_key(
                user.name
            ):
                continue
            node = field.node
            draft = Draft(
                subject=user,
                predicate=field.predicate,
                value=field.value,
                negated=field.negated,
                seen_at=None if field.is_timeless else seen,
                qualifiers=FrozenMap(tool),
                rule=_rule(field.predicate, rulebook),
                span=(node.start, node.end),
                cell=(text.count("\n", 0, node.start) + 1, node.path),
            )
            drafts.setdefault((field.predicate, field.value.key, field.negated), draft)
    return sorted(drafts.values(), key=lambda draft: draft.span or (0, 0))


def _rule(predicate: str, rulebook: Rulebook) -> str:
    if predicate not in rulebook.predicates:
        return f"{ATTRIBUTE}json"
    return f"{BUILT_IN * rulebook.binds_only_extracted(predicate)}{predicate}.json"
