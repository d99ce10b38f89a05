"""Few-shot examples: the episodes that went well and are most like a task."""

from typing import Any

from claimledger.algebra.answers import Viewpoint
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.tables.feedback import described, votes, well_received
from claimledger.ledger.tables.sources import live_sources, sources_numbered
from claimledger.ledger.textindex.lookups import read_bodies
from claimledger.model.checks import check_budget, check_text, check_whole
from claimledger.model.sources import task_and_outcome
from claimledger.model.time import format_instant
from claimledger.results import Citation, Item
from claimledger.results.memory import Episode, Examples
from claimledger.results.memory_prompt import examples_prompt
from claimledger.retrieve.search.budget import Counter, estimate
from claimledger.retrieve.search.evidence import search

_LATEST_FEEDBACK = 3
# An episode may have several passages, and some episodes may not fit.
_SOUGHT_FOR_EACH = 5
_QUERY_LENGTH = 2000


def examples(
    prefix: Prefix,
    viewpoint: Viewpoint,
    task: object,
    limit: object,
    budget: object,
    count_tokens: Counter = estimate,
    **options: Any,
) -> Examples:
    text, most = check_text(task, "the task"), check_whole(limit, "limit", 1, 1000)
    room = check_budget(budget)
    cast = votes(prefix)
    good = well_received(cast)
    found: tuple[Item, ...] = ()
    if entries := sources_numbered(prefix, good).keys():
        query, wanted = text.strip()[:_QUERY_LENGTH], {"entries": entries, "kind": "episode"}
        # An example has to be like the task itself, not like another example.
        options |= wanted | {"without": "hops", "with_discrepancies": False}
        found = search(prefix, viewpoint, query, most * _SOUGHT_FOR_EACH, None, **options).items
    best: dict[int, Item] = {}
    rows = live_sources(prefix, [item.citation.source_id for item in found])
    for item in found:
        best.setdefault(rows[item.citation.source_id].number, item)

    taken: list[Episode] = []
    tokens, bodies = 0, read_bodies(prefix, best)
    for number, item in best.items():
        if len(taken) == most:
            break
        whole, cited = bodies[number].text or "", item.citation
        feedback = [vote for vote in cast if vote.about == number][-_LATEST_FEEDBACK:]
        episode = Episode(
            *task_and_outcome(whole, item.title),
            feedback=described(prefix, feedback),
            citation=Citation(
                cited.source, cited.source_id, 0, len(whole), whole, scope=cited.scope
            ),
            time=item.time,
            score=item.score,
            imported=item.imported,
        )
        cost = count_tokens(examples_prompt({"items": [it.to_dict() for it in (*taken, episode)]}))
        if room is None or cost <= room:
            taken.append(episode)
            tokens = cost
    return Examples(
        task=text,
        items=tuple(taken),
        truncated=len(taken) < len(best),
        tokens=tokens,
        valid_at=format_instant(viewpoint.valid_at),
        known_at=format_instant(viewpoint.known_at),
        position=viewpoint.position,
        imported=any(episode.imported for episode in taken),
    )
