"""Tells the borrowers from the lenders among the parties to a loan agreement."""

from itertools import product

from claimledger.extract.grammar.agreements.parties import Party

_TITLES = frozenset(["loan", "credit", "financing", "facility", "facilities", "promissory"])
_OTHER_ROLES = frozenset(["agent", "trustee", "guarantor", "guarantors", "arranger", "borrower"])
# In the order in which they tell a lender by its name alone.
_NAMES = ({"bank"}, {"capital", "finance", "financial", "credit", "fund", "funding", "lending"})


def loans(title: str, parties: list[Party]) -> list[tuple[Party, Party]]:
    """Each borrower with each lender. A bank that is named only as an agent is no lender."""
    if _TITLES.isdisjoint(title.lower().split()):
        return []
    borrowers = [it for it in parties if not it.roles.isdisjoint(["borrower", "borrowers"])]
    free = [it for it in parties if _OTHER_ROLES.isdisjoint(it.roles) and it not in borrowers]
    lenders = [it for it in parties if "lender" in it.roles or (it in free and "bank" in it.roles)]
    if len(parties) == 2 and not lenders:
        lenders = free if borrowers else _named_as_lender(free)
    borrowers = borrowers or [it for it in parties[:2] if it in free and it not in lenders][:1]
    return list(product(borrowers, lenders))


def _named_as_lender(parties: list[Party]) -> list[Party]:
    for signs in _NAMES:
        found = [it for it in parties if not signs.isdisjoint(it.words)]
        if found:
            return found if len(found) == 1 and len(parties) == 2 else []
    return []
