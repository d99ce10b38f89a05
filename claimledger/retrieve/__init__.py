"""Finding things with no language model: the reads that rank or walk, rather than look up.

search/          passages and claims for a question: start with `search.evidence`
graph/           paths, pattern queries, neighbours, overviews and gaps
memory/          an agent's context and examples, built on search
unread/          later passages that may bear on a value, and gave no claim
discrepancies/   sentences that say nearly the same, and disagree
queue/           all that awaits a person: conflicts, approvals, doubts and duplicates
impact/          the past reads that later writes have undermined
versions/        what changed between two versions of a source
duplicates       names that are probably one entity; `name_pairs` chooses which to compare
"""

from typing import TYPE_CHECKING

from claimledger import lazy
from claimledger.model.checks import check_text

_LONGEST_QUERY = 10_000


def check_query(query: object) -> str:
    return check_text(query, "the query", limit=_LONGEST_QUERY)


if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
