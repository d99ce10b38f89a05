"""What speakers say of themselves, read as people type: in lower case, clipped and mistyped.

The rest of the grammar finds names by their capitals, and needs whole sentences. This goes by the
words around a value. `utterances` makes a sentence plain, for `patterns` to match. `clauses` finds
what its speaker asserts, less what `frames` shows to be another's word or deed. `profile` (with
`verbs`, `complements` and `statements`), `asides`, `labels`, `fragments`, `introductions`,
`preferences`, `contacts`, `moves` and `answers` each give findings, which `turns` makes into
claims. `phrases` and `proper_names` find the values, and `changes` says whether one is new.
`caveats` drops a claim that the rest of its turn undercuts, by `owners`, `letters`, `prospects` and
`tails`.

`questions` says what a turn asks for, and needs no tokenizer.
"""
