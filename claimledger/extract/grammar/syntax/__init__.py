"""The structure of a sentence, as far as the rules need it: units, clauses, hedges and times."""
