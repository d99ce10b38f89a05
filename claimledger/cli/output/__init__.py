"""How results are laid out, for a terminal or as CSV.

Start with `terminal`, which does the printing and makes a ledger's text safe to print.

    answers   answers, facts, histories and conflicts; `timeline` draws a history's bars
    accounts  `why`, `diff`, entities and the log
    rulings   rulings in words
    queue     the queue, and what was settled in bulk; `queue_lines` fits an item to a line
    receipts  what a read asked and returned
    proofs    what third parties say of a checkpoint
    graph     profiles, paths and the rows of a query
    csv       listings as CSV
    wording   the phrases and the footer that these share

A layout that only one module of commands uses is in that module.
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
