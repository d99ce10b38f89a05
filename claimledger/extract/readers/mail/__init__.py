"""E-mail: `messages` reads a mail or an mbox, with its `headers` and quoted `replies`.

`openings` knows the lines with which a quoted mail starts.
"""
