"""Finds the quoted and forwarded lines of a mail, and prefixes them with `>`."""

import re

from claimledger.extract.readers.mail.openings import attribution, opens_other_mail


def with_quotes_marked(body: str, sender: str | None = None) -> str:
    """A mail's body with ">" before each line that is quoted or forwarded from another."""
    lines = [line.rstrip() for line in body.strip("\n").split("\n")]
    # Nobody greets themselves, so what follows was written to the sender.
    greeting = rf"(?i)(?:hi|hello|hey|dear) {re.escape((sender or '').partition(' ')[0])} ?[,!:]"
    index = 0
    while index < len(lines):
        if lines[index].lstrip().startswith(">"):
            index += 1
            continue
        length = attribution(lines, index)
        if length and _next_words(lines, index + length).startswith(">"):
            # The quote is marked already, and the sender may answer within or below it.
            lines[index : index + length] = map(_quoted, lines[index : index + length])
        elif (
            length or opens_other_mail(lines, index) or (index and re.match(greeting, lines[index]))
        ):
            lines[index:] = map(_quoted, lines[index:])
            break
        index += 1
    return "\n".join(lines)


def unflowed(body: str, *, delete_space: bool) -> str:
    """A `format=flowed` body with its wrapped lines joined.

    By RFC 3676, a line that ends in a space goes on in the next, if that is quoted as deeply.
    """
    lines: list[tuple[int, list[str]]] = []
    goes_on = False
    for line in body.split("\n"):
        text = line.lstrip(">")
        depth, text = len(line) - len(text), text.removeprefix(" ")
        if not (goes_on and lines[-1][0] == depth):
            lines.append((depth, []))
        goes_on = text.endswith(" ") and text != "-- "
        lines[-1][1].append(text[:-1] if goes_on and delete_space else text)
    return "\n".join("> " * depth + "".join(parts) for depth, parts in lines)


def _next_words(lines: list[str], index: int) -> str:
    return next((lines[it].lstrip() for it in range(index, len(lines)) if lines[it]), "")


def _quoted(line: str) -> str:
    return f"> {line}".rstrip()
