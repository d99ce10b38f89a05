"""Bundles: some entries of a log, with their proofs. docs/format.md specifies them.

file        the JSON, and what its seal signs
selection   which entries a receipt or a case takes
excerpts    what a bundle of quotes leaves out of them
remainders  whether a quoted passage holds more than may be shown
handovers   the rotations that lead from an older key to the one that sealed it
assembly    puts those together with their proofs
check       checks a bundle with no database, and says what it holds
quotes      checks what a receipt shows against the claims and the sources
"""
