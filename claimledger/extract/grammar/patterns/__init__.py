"""The patterns of rule packs: reading them, and matching them against a sentence."""
