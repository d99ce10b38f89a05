"""Agreements as entities: which one a sentence speaks of, its parties, and its terms.

`descriptions` reads what a sentence says of each of its `mentions`, such as their `parties`.
`register` decides which agreement each one is, and `loans` who lends under it. `terms` binds the
predicates whose subject is an agreement, in the units that `wording` makes.
"""
