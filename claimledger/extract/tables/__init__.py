"""Turns CSV, TSV, JSON Lines and xlsx tables into sources and claims. See docs/tables.md."""
