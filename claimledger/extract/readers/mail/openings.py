"""The lines with which a quoted or forwarded mail starts.

Mail programs write them in the sender's language, so they are known by their shape (an address, a
date and a time) as well as by their words. In doubt a line counts as one: words that are wrongly
quoted lose a claim, and words that are wrongly the sender's make a false one.
"""

import re

from claimledger.extract.readers.display_names import is_ordinary, starts_with_given_name

_ADDRESS = re.compile(r"[\w+-]@[\w-]+\.\w")
_BRACKETED_ADDRESS = re.compile(r"[<(\[] ?[^\s<>()@]{1,80}@[^\s<>()@]{1,80} ?[>)\]]")
_CLOCK = re.compile(r"(?<![\d.])\d\d?(?::|\.| ?h ?)\d\d(?!\d|\.\d{4})|\d ?[AaPp][Mm]\b|\d[時时시]")
_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\d[./-]\d\d?[./-]\d\d")
_TWO_CAPITALS = re.compile(r"(?=\b([^\W\d_a-z][^\W\d_]+ [^\W\d_a-z][^\W\d_]+))")
_WROTE = re.compile(
    r"""\b(?: wrote | writes | said | says | replied | responded | answered | commented | asked
          | stated | emailed | posted | quoth | schrieb | écrit | escribió | escriure | scritto
          | schreef | escreveu | skrev | skrifaði | kirjoitti | kirjutas | na?p[ií]sa[lł]\w? | pisze
          | napsal\w? | írta | scris | yazdı | rašė | rakstīja | menulis | viết | έγραψε
          | написал\w? | написав | пишет | пише | כתב | كتب )\b
      | ^(?:Quoting|Zitat\ von|Citando|Citeren|Selon)\b | 写道 | 寫道 | 書きました | 작성""",
    re.VERBOSE,
)
_MAIL = r"(?:[Mm]essage|[Ee]?-?[Mm]ail|[Rr]eply|[Rr]esponse|[Aa]nswer|[Nn]ote)"
_ANOTHERS_MAIL = re.compile(
    rf"{_MAIL} (?:below |(?:I|we) (?:got|received|had) )?from (?!me\b|us\b)|"
    rf"(?:\w['’]s|\b[Hh]is|\b[Hh]er|\b[Tt]heir) (?:\w+ )?{_MAIL}\b|"
    r"^From [A-Z]\w+ [A-Z]|\bwhat [A-Z]\w+ (?:\w+ )?(?:sent|wrote|said)"
)
# No mail program writes these in the line above a quote.
_SENDERS_WORDS = re.compile(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur|me|[Pp]lease)\b(?![.@])")
# A date is at the start or the end of such a line, and not in the middle of a sentence.
_DATE_OUTSIDE = re.compile(r"^(?:\S+ ){0,3}\S*\d|\d\W*(?:[AP]M)?\W*$")
_ON_A_DAY = re.compile(r"On (?:\d|[A-Z][a-z]{2,8}\.? \d|(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun))")
_DAY_OR_CLOCK = re.compile(rf"{_CLOCK.pattern}|{_DATE.pattern}|\d [A-Z][a-z]{{2}}|[a-z]day\b")
_WRAPS = re.compile(r"\d.*(?<![.!?:])$|<$")

_SEPARATOR = re.compile(
    r"""[-_=*— ]{0,80} (?: (?:begin\ |start\ of\ )? (?:original|forwarded|reply|previous|quoted)
          \ (?:message|e-?mail|mail|text) | original\ appointment
        | ursprüngliche\ nachricht | weitergeleitete\ nachricht | message\ d['’]origine
        | message\ transféré | mensaje\ (?:original|reenviado) | messaggio\ originale
        | oorspronkelijk\ bericht ) [-_=*—: ]* $
      | -{3,80} \ ? (?:forwarded\ by|(?:forwarded\ )?message\ from)\ """,
    re.VERBOSE | re.IGNORECASE,
)
_BETWEEN_DASHES = re.compile(r"-{3,80} ?([^\W\d_][^\d-]{2,60}?) ?-{3,80}")

_FIELD = re.compile(r"[|* ]*([^\W\d_][^:：|*\d.,!?]{0,24}?)[* ]*(?:[:：]|\|)[* ]*(.*)")
_FROM = frozenset(
    """
    from sender von de da van från fra frá od lähettäjä saatja feladó kimden dari từ nuo от від από
    מאת من 发件人 寄件者 寄件人 差出人 送信者 보낸사람 จาก dela expeditor
    """.split()
)
_SURE_FIELDS = frozenset(
    """
    sent subject cc reply-to gesendet betreff envoyé objet enviado enviadoel enviadoem enviada
    enviadaem asunto assunto inviato oggetto verzonden onderwerp skickat ämne sendt emne wysłano
    temat předmět aihe tárgy konu тема θέμα נושא الموضوع 主题 主旨 件名 제목
    """.split()
)
# "From:" with only these may be a journey, or a term of office.
_WEAK_FIELDS = frozenset("to date an datum".split())
_SIGNATURE_FIELDS = frozenset("a e f m p t w e-mail email fax mob ph tel url web".split())
_HEADER_LINES = 12
_LONGEST_ATTRIBUTION = 300


def attribution(lines: list[str], index: int) -> int:
    """How many lines from `index` make up an "On Monday, Ana Roe wrote:". 0 if none do."""
    for length in (1, 2, 3):
        taken = [line.strip() for line in lines[index : index + length]]
        said = " ".join(taken)
        if not all(taken) or taken[-1].startswith(">") or len(said) > _LONGEST_ATTRIBUTION:
            break
        if _is_attribution(said.strip("-_* \u200e\u200f\u202a\u202b\u202c")):
            # The line above one that is whole by itself is the sender's.
            return 0 if length > 1 and _is_dated(taken[-1]) and not _is_dated(taken[0]) else length
        if not _WRAPS.search(said):
            break
    return 0


def _is_attribution(said: str) -> bool:
    has_colon = said.endswith((":", "："))
    if has_colon and _ANOTHERS_MAIL.search(said):
        return True
    if has_colon and _BRACKETED_ADDRESS.search(said) and _is_stamp(said):
        return True
    if _SENDERS_WORDS.search(said):
        return False
    if not has_colon:
        is_signed = _ADDRESS.search(said) and _is_stamp(said) and _DATE_OUTSIDE.search(said)
        is_prose = _FIELD.match(said) or said.endswith((*".!?",))
        last = said.rstrip(".…").rpartition(" ")[2]
        return bool((is_signed and not is_prose) or (_WROTE.search(last) and _is_dated(said)))
    if _WROTE.search(said) or _BRACKETED_ADDRESS.search(said):
        return True
    if _ADDRESS.search(said):
        return _is_dated(said)
    is_named = any(not is_ordinary(it) for it in _TWO_CAPITALS.findall(said))
    if is_named and _ON_A_DAY.match(said):
        return True
    if any(map(starts_with_given_name, _TWO_CAPITALS.findall(said))) and _says_when_or_wrote(said):
        return True
    is_named |= not is_ordinary(said.rpartition(" ")[2])
    return is_named and _is_stamp(said) and bool(_DATE_OUTSIDE.search(said))


def _says_when_or_wrote(said: str) -> bool:
    """Whether a line has only a day or a time beside a name, or else has no English in it."""
    small = re.findall(r"\b[a-zà-ÿ]{3,}\b", said)
    return not any(map(is_ordinary, small)) and bool(small or _DAY_OR_CLOCK.search(said))


def _is_dated(text: str) -> bool:
    return bool(_DATE.search(text) or _CLOCK.search(text))


def _is_stamp(text: str) -> bool:
    return bool(_DATE.search(text) and _CLOCK.search(text))


def opens_other_mail(lines: list[str], index: int) -> bool:
    """Whether another mail starts at this line, with a separator or with its own headers."""
    line = lines[index].strip()
    dashed = _BETWEEN_DASHES.fullmatch(line)
    if _SEPARATOR.match(line) or (dashed and _is_foreign(dashed[1])):
        return True
    if line == "To":  # Notes puts each label on a line of its own, with no colon
        return "Subject" in map(str.strip, lines[index : index + _HEADER_LINES])
    if not _FIELD.match(line):
        return False
    is_ruled_off = any(it.startswith("_____") for it in lines[max(index - 2, 0) : index])
    return _are_headers(_fields(lines[index : index + _HEADER_LINES]), is_ruled_off)


def _is_foreign(words: str) -> bool:
    return not any(map(is_ordinary, words.split())) or not words.isascii()


def _fields(lines: list[str]) -> list[tuple[str, str]]:
    """The labels and values at the top of these lines. A value may go on in the next line."""
    fields: list[tuple[str, str]] = []
    is_apart = False
    for line in lines:
        if found := _FIELD.match(line.strip()):
            fields.append(("".join(found[1].lower().split()), found[2]))
        elif line and is_apart and fields[-1][1]:
            break
        elif line:
            fields[-1] = (fields[-1][0], f"{fields[-1][1]} {line}".strip())
        is_apart = not line
    return fields


def _are_headers(fields: list[tuple[str, str]], is_ruled_off: bool) -> bool:
    (first, sender), others = fields[0], fields[1:]
    labels = {label for label, _ in others}
    has_address, is_stamped = _ADDRESS.search(sender), any(_is_stamp(it) for _, it in others[:4])
    if first in _FROM:
        if labels & _SURE_FIELDS or (has_address and (labels & _WEAK_FIELDS or is_stamped)):
            return True
        if (is_stamped or "date" in labels) and " " in sender and starts_with_given_name(sender):
            return True
    if (
        first in _SURE_FIELDS
        and is_stamped
        and any(_BRACKETED_ADDRESS.search(it) for _, it in others)
    ):
        return True
    if first in _SURE_FIELDS or first in _WEAK_FIELDS:  # some programs start with the subject
        is_addressed = any(label in _FROM and _ADDRESS.search(it) for label, it in others)
        return is_addressed or (
            len(others) > 1 and bool(labels & _FROM) and bool({first, *labels} & _SURE_FIELDS)
        )
    foreign = [it for it, _ in fields if _is_foreign(it) and it not in _SIGNATURE_FIELDS]
    if 2 * len(foreign) < len(fields):
        return False
    signs = bool(has_address) + is_stamped + is_ruled_off
    return signs >= 2 or (signs == 1 and len(others) >= 2)
