"""Rule packs: their TOML form, their patterns, and matching those against a sentence."""
