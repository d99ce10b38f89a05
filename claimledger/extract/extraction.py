"""What the rules make of a text on the way to claims."""

from typing import NamedTuple

from claimledger.model.claims import Draft

Span = tuple[int, int]


class Miss(NamedTuple):
    """A near match, and why it gave no claim."""

    rule: str
    span: Span
    reason: str


class RuleExtraction(NamedTuple):
    drafts: list[Draft]
    misses: list[Miss]


class RulesIdentity(NamedTuple):
    """Which rules ran: their name and hash, and the version of spaCy, whose tokenizer they use."""

    name: str
    hash: str
    spacy: str
