"""English, as far as the rules need it: sentences, names, clauses and what they assert."""
