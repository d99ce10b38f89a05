"""From a source's text to its claims. `engine` runs the steps.

`syntax` cuts the text into sentences, units and clauses, with the help of `names`, `dates` and
`literals`. `references` works out whom each name means. `patterns` finds matches, `binding` says
whom and when they are about, and `drafts` makes the claims. `forms` reads labelled lines. Denials
and hedges are read in `syntax/hedges.py`.
"""
