"""The patterns of rule packs: parsing and compiling them, and matching them against a sentence."""
