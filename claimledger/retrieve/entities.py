"""The claims of the entities that a question names."""

from collections.abc import Iterator

from claimledger.algebra.claims import CitedClaim
from claimledger.algebra.names import name_key
from claimledger.algebra.predicates import Predicate
from claimledger.ledger.claims import known_names, slots_by
from claimledger.ledger.judgements import read_identities
from claimledger.ledger.prefix import Prefix
from claimledger.ledger.terms import word_term, words
from claimledger.retrieve.context import Context
from claimledger.retrieve.lexical import SCALE
from claimledger.retrieve.query import Query

# On BM25's scale, where a word that one passage in twenty has is worth about 3.
_AS_SUBJECT = 2 * SCALE
_AS_VALUE = SCALE
_ASKED_FOR = 4 * SCALE


def claim_scores(context: Context, query: Query) -> Iterator[tuple[CitedClaim, int]]:
    prefix = context.prefix
    asked_about = _named(prefix, query)
    identities = read_identities(prefix, asked_about)
    named = {key for name in asked_about for key in identities.keys_with(name)}
    keys = slots_by(prefix, "subject_key", named) | slots_by(prefix, "value_key", named)
    for reading in context.readings(keys):
        asked = _asks_for(query, reading.timeline.predicate)
        for claim in reading.timeline.claims:
            as_value = claim.value.type == "entity" and name_key(claim.value.text) in named
            score = _AS_SUBJECT * (name_key(claim.subject.name) in named) + _AS_VALUE * as_value
            if score and context.admits(claim):
                score += _ASKED_FOR * asked
                holds = reading.state(claim) in ("current", "contested", "upheld", "possible")
                yield claim, 2 * score if holds else score


def _named(prefix: Prefix, query: Query) -> set[str]:
    """The known names in the question, less any that is only part of a longer one."""
    mentions = list(query.mentions())
    known = known_names(prefix, {mention.key for mention in mentions})
    found = [mention for mention in mentions if mention.key in known]
    spans = {(mention.start, mention.end) for mention in found}
    return {
        key
        for key, start, end in found
        if not any(s <= start and end <= e and e - s > end - start for s, e in spans)
    }


def _asks_for(query: Query, predicate: Predicate) -> bool:
    keywords = map(word_term, words(" ".join(predicate.keywords)))
    own_words = map(word_term, words(predicate.name))
    return not (query.all_terms.isdisjoint(keywords) and query.terms.isdisjoint(own_words))
