"""The patterns of rule packs, and their matches in a sentence.

`parser` reads a pattern. `shapes`, `stipulations` and `cues` expand a pack's rules, and `compiler`
gathers them. `signs` works out which words each needs, by which `sieve` picks the few that
`matcher` then tries.
"""
