"""Claims that a text makes by its layout: forms, tables, lists, cover pages and signature blocks.

`cells` splits each line. `forms` reads a sentence at a time. `parts` finds the rest beforehand, and
has each read when the sentences reach it.
"""
