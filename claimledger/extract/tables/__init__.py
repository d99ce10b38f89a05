"""Tables as people save them, to sources and claims. docs/tables.md has the rules."""
