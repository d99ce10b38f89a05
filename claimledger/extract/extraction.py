"""What the rules return for one source, and how to tell which rules those were."""

from typing import NamedTuple

from claimledger.model.claims import Draft

Span = tuple[int, int]


class Miss(NamedTuple):
    """A near match, and why it gave no claim."""

    rule: str
    span: Span
    reason: str


class RuleExtraction(NamedTuple):
    """The claims that the rules drew from one source and, if asked for, the near matches."""

    drafts: list[Draft]
    misses: list[Miss]


class RulesIdentity(NamedTuple):
    """Which rules ran: their name and hash, and the version of spaCy, whose tokenizer they use."""

    name: str
    hash: str
    spacy: str
