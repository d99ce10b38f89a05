"""Whom the names and pronouns of a source refer to. It builds on `syntax`."""
