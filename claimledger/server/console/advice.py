"""Puts the library's advice, which is for the command line, in terms of the console's pages."""

import re

_LISTS = r"(?:lists|says|shows)\b[^;`]*$"
# Each pattern starts at a clause, since a message may also quote a user. They apply in order.
_REWORDINGS = [
    (rf"; `entities` {_LISTS}", "; Search lists the names"),
    (rf"; `receipts` {_LISTS}", "; Cases lists the latest"),
    (rf"; `rulings[ a-z-]*` {_LISTS}", "; see Rulings, in the Queue"),
    (rf"; `(?:queue|conflicts)` {_LISTS}", "; the Queue lists what is open"),
    (r"; `log` lists the sources$", "; Documents lists them"),
    (rf"; `[a-z][ a-z-]*` {_LISTS}", ""),
    (r"; use --map to name them, or --key;", "; under Options, name its column of subjects;"),
    (r"; if it has no header, name its columns with --columns$", "; if it has no header, add one"),
    (
        r"(?:ingest|import) it with --replace \(replaces?=True\)$",
        "have a reviewer upload it with “It corrects the file of this name”, under Options",
    ),
    (r"; choose with --sheet from:", "; upload one of them as a file of its own:"),
    (r"; say which with --day-first or --month-first", "; write the dates as yyyy-mm-dd"),
    (
        r"; say which with --decimal-comma or --decimal-point",
        "; write the numbers with a decimal point, and nothing between the thousands",
    ),
    (r"give its encoding with --encoding", "save it as UTF-8"),
]


def reworded(message: str) -> str:
    for pattern, words in _REWORDINGS:
        message = re.sub(pattern, words, message)
    return message
