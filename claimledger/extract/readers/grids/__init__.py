"""The tables of HTML, PDF and Word as text.

`cells` tidies a row, `columns` aligns rows, `forms` reads boxes and signatures, and `blocks` tells
which of these a table needs.
"""
