"""The search index. It is ours, not the database's, so that it can be read at any position.

Passages have ordinals, from 0, in the order of the log, so a position is a count of passages. A
write only counts its passages. Each full block of them is then analysed and packed, and blocks are
merged into segments. The few passages after the last block are analysed by whoever reads them.
What is stored depends only on the log and on our own `vocabulary`: not on how the log was written,
nor on the machine. So `verify` can compare it.

Each section of the derived tables is an index of its own, and a reader merges those that it sees. A
passage that is erased keeps its ordinal, as a tombstone that readers leave out.

Start at `writer` for what a write does, and at `reader` for what a search is given. `features`
analyses a passage, with `terms`, `topics`, `events` and `zones`; `blocks` and `segments` pack the
result, and `columns` unpacks it. `probes` reads a little of it, `erasure` takes text out, `rebuild`
makes it afresh, and `lookups` has what a search asks of the other tables.

Between reads, `cache` keeps what the log can no longer change, and `memo` what it can, such as the
`tails` of the sections. Those three and `writer` load no numpy until there is a block to pack.
"""

# The number of passages that are analysed and packed together.
BLOCK = 64
