"""Claims as edges between entities: rules that derive more of them, and joins over them.

Start with `engine` for derived facts, or `joins` for pattern queries. docs/graph.md has the rules.

    spells, edges    what a timeline asserts of each value, and when
    rules            what the predicates declare: inverses, chains and the rest
    engine           applies the rules, following edges with `walks` within the `bounds` of a read
    proofs, facts    a derived fact and its proofs; how one is made, and what a ledger must supply
    shares, stakes   percentages along chains; the share of one edge over time, and its conflicts
    totals           where the shares of one company add up to over 100%; `figures` reads them
    timeline         a timeline with derived facts in it, which `answers` turns into results
    patterns, joins  a query's text and its solutions; `bindings` compares their values
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
