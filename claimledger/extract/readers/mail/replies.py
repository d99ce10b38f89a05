"""Finds the quoted and forwarded lines of a mail, and prefixes them with `>`."""

import re

# "On Monday, Ana Roe wrote:", which is often wrapped, in the languages that mail is often set to.
_ATTRIBUTION = re.compile(
    r"""(?: (?:On|Am|Le|El|Il|Op|Em|Den|På) \s .{5,250}
          | [^>]{0,200} (?: <[^\s<>@]+@[^\s<>@]+> | \d:\d\d ) .{0,100} )
        (?: wrote | writes | schrieb | a\ écrit | escribió | ha\ scritto | schreef | escreveu
          | skrev ) (?: \ .{1,120} )? \s? : \s* $""",
    re.VERBOSE,
)
_SEPARATOR = re.compile(
    r"""[-_ ]{0,80} (?: (?:begin\ )? (?:original|forwarded|reply)\ message | original\ appointment
        | ursprüngliche\ nachricht | weitergeleitete\ nachricht | message\ d'origine
        | message\ transféré | mensaje\ (?:original|reenviado) | messaggio\ originale
        | oorspronkelijk\ bericht ) [-_: ]* $
      | -{3,80} \ ? forwarded\ (?:by|message\ from)\ """,
    re.VERBOSE | re.IGNORECASE,
)
_FROM = re.compile(r"\**(?:From|Von|De|Da|Van|Från|Fra)\**\s?:\**\s+\S")
_HEADER = re.compile(
    r"\**(?:Sent|Subject|Cc|Gesendet|Betreff|Envoyé|Objet|Enviado(?: el| em)?|Asunto|Inviato"
    r"|Oggetto|Verzonden|Onderwerp|Skickat|Ämne|Sendt|Emne|(?P<weak>To|Date|An|Datum))\**\s?:"
)
_HEADER_LINES = 10
_LONGEST_ATTRIBUTION = 300


def with_quotes_marked(body: str) -> str:
    """A mail's body with ">" before each line that is quoted or forwarded from another."""
    lines = [line.rstrip() for line in body.strip("\n").split("\n")]
    index = 0
    while index < len(lines):
        if lines[index].lstrip().startswith(">"):
            index += 1
            continue
        length = _attribution(lines, index)
        following = next(filter(None, lines[index + length : index + length + 4]), "")
        if length and following.lstrip().startswith(">"):
            # The quote is marked already, and the sender may answer within or below it.
            lines[index : index + length] = map(_quoted, lines[index : index + length])
        elif length or _opens_other_mail(lines, index):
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


def _attribution(lines: list[str], index: int) -> int:
    """How many lines from `index` make up an "On Monday, Ana Roe wrote:". 0 if none do."""
    first = lines[index]
    may_wrap = re.match(r"(?:On|Am|Le|El|Il|Op) .{0,80}\d", first) and first[-1] not in ".!?"
    for length in (1, 2, 3) if may_wrap else (1,):
        taken = lines[index : index + length]
        said = " ".join(taken).strip()
        may_be = all(taken) and said.endswith(":") and len(said) <= _LONGEST_ATTRIBUTION
        if may_be and _ATTRIBUTION.match(said):
            return len(taken)
    return 0


def _opens_other_mail(lines: list[str], index: int) -> bool:
    if _SEPARATOR.match(lines[index]):
        return True
    if not _FROM.match(lines[index].strip()):
        return False
    # "From:" and "To:" alone may be a journey, or a term of office.
    below = lines[index + 1 : index + 1 + _HEADER_LINES]
    headers = [found for line in below if (found := _HEADER.match(line.strip()))]
    return any(not header["weak"] for header in headers) or bool(headers and "@" in lines[index])


def _quoted(line: str) -> str:
    return f"> {line}".rstrip()
