"""Agreements as entities: which one a sentence speaks of, its parties, and its terms.

`register` follows the agreements of one source, with the help of `mentions` and `parties`. `terms`
binds the matches of predicates whose subject is an agreement, in the units that `wording` makes.
"""
