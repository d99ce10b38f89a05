"""The commands. Each module is loaded only when one of its commands runs.

`cli._SECTIONS` says which module has each command, and a new one has to be listed there. A
command's docstring is its help. Start with `read` for a read, or `write` for a write.
"""
