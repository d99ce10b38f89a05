"""Finds values by their format: amounts, emails, phone numbers, URLs, IBANs and LEIs."""

import re
import typing
from collections.abc import Iterator

from claimledger.extract.grammar.amounts import AmountKind, amounts
from claimledger.extract.regexes import regex

_RoughKind = typing.Literal["rough money", "rough percent"]
Kind = (
    AmountKind
    | _RoughKind
    | typing.Literal["email", "phone", "url", "iban", "lei", "bad_iban", "bad_lei"]
)


class Literal(typing.NamedTuple):
    """An amount, a contact detail or an identifier, and its place in a text.

    `text` is the value as a claim will have it, which may differ from the characters in the span.
    """

    start: int
    end: int
    kind: Kind
    text: str


_ROUGH: dict[AmountKind, _RoughKind] = {"money": "rough money", "percent": "rough percent"}
# Thai, Lao, Burmese, Khmer, kana, Han and Hangul.
_UNSPACED = regex(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\uff66-\uff9f]"
)
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | {0x3000: 0x20}
# Anything but Latin letters and the commonest punctuation, which `_plain` leaves as they are.
_FOREIGN = regex("[^\0-\u024f–—‘’“”€]")
_FOREIGN_DIGIT = regex(r"(?![0-9])\d")
# What a Japanese keyboard gives for a hyphen.
_DASH = regex("(?<=[0-9])[\u2010\u2015\u2212\u30fc\uff70](?=[0-9])")
_DIGIT = regex("[0-9]")
# What an IBAN, an LEI or a phone number has. Starting with a digit, it is quick to look for.
_CODE = regex(r"[0-9](?:(?<=[A-Za-z]{2}.)[0-9]|(?<=[0-9A-Z]{19})[0-9]|(?:\W{0,4}[0-9]){6})")
_SPELT_AMOUNT_HINTS = ("percent", "per cent", "illion", "dollars", "euros")
_EMAIL = regex(
    r"(?<![\w.%+-])(?<!\w['’])\w[\w.%+'’-]{0,63}+@(?:[\w-]{1,63}+\.){1,8}[^\W\d_]{2,24}(?![\w@])"
)
_URL = regex(r"(?<![\w@.])(?:https?://|www\.)[^\s<>\"“”]++", re.IGNORECASE)
_LEI = regex(r"(?<![\w-])[0-9A-Z]{18}[0-9]{2}(?![\w-])")
_IBAN = regex(r"\b[A-Za-z]{2}[0-9]{2}(?=\s?[0-9A-Za-z]{4})")
_IBAN_COUNTRIES = {
    15: "NO",
    16: "BE",
    18: "DK FI FK FO GL NL SD",
    19: "MK SI",
    20: "AT BA EE KZ LT LU MN XK",
    21: "CH HR LI LV",
    22: "BG BH CR DE GB GE IE ME RS VA",
    23: "AE GI IL IQ OM SO TL",
    24: "AD CZ ES MD PK RO SA SE SK TN VG",
    25: "LY PT ST",
    26: "IS TR",
    27: "BI DJ FR GR IT MC MR SM",
    28: "AL AZ BY CY DO GT HN HU LB NI PL SV",
    29: "BR EG PS QA UA",
    30: "JO KW MU YE",
    31: "MT SC",
    32: "LC",
    33: "RU",
}
_IBAN_BODIES = {
    country: regex(rf"(?:\s?[0-9A-Za-z]){{{length - 4}}}(?!\w)")
    for length, countries in _IBAN_COUNTRIES.items()
    for country in countries.split()
}
_DIGIT_GROUPS = regex(
    r"(?<![\w+/#$£€.-])(?:\+ ?)?(?:\(\+?[0-9]{1,5}\)|[0-9]++)"
    r"(?:\s?\([0-9]{1,5}\)|[\s.‑–-]?[0-9]++)*+(?P<extension>,? ?(?:x|ext\.?) ?[0-9]{1,5})?"
)
# In German, a slash sets off the area code.
_CUED_GROUPS = regex(_DIGIT_GROUPS.pattern.replace(r"[\s.‑–-]?", r"(?:\s?[/-]\s?|[\s.‑–])?"))
_PHONE_SHAPE = regex(
    r"(?:1[ .-]?)?(?:\([2-9]\d\d\) ?\d{3}[ .-]|[2-9]\d\d([.-])\d{3}\1)\d{4}"
    r"|(?=(?:\D*\d){10,11}$)\(?0[1-9]\d{0,3}\)? \d{3,6}(?: \d{3,4})?"
)
_NO_PHONE_SHAPE = regex(
    r"\d{4}([.-])\d\d?\1\d\d?(?: .*)?|\d\d?([.-])\d\d?\2(?:\d\d){1,2}(?: .*)?"
    r"|(?:1[89]|20)\d\d[ -](?:1[89]|20)\d\d|(?:19|20)\d\d[01]\d[0-3]\d|\+?\d+\.\d+"
    r"|\d{1,3}(?:\.\d{1,3}){3}|\d{3}-\d\d-\d{4}|\d\d?[.]\d\d-\d\d?[.]\d\d|\+?\d{1,3}(?: 000)+"
)
# Of the words before a number, the last of these says what it is.
_CUE = regex(
    r"""\b(?:(?P<phone>(?:tele|cell)?phone[ds]?|tel|mobile|mob|cell|landline|fax|whatsapp|dial
        |call(?:ed)?|ring|text|reach(?:ed)?|contact(?:ed)?|switchboard|(?:hot|help|direct\s)line
        |(?:my|his|her|their|our|your|s)\s(?:new\s|old\s|work\s|home\s)?number)
    |ref|reference|invoice|order|account|acct|case|ticket|policy|claim|id|serial|tracking|passport
        |licen[cs]e|registration|isbn|ssn|vat|code|card|part|(?:customer|client|company)\s(?:number|no)
    )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_LABELS = regex(r"(?:\W|\b(?:numbers?|no|is|was|now|me|us|him|her|them)\b)*", re.IGNORECASE)
_LEADS_TO = regex(r"(?:.*\b(?:on|at|or)|(?:\snumber)?(?:\shas)?\schanged\sto)\s+", re.DOTALL)
_GOES_ON = regex(r"[\w%]|[/,:-]\w")


def literals(text: str, *, with_rough: bool = False) -> list[Literal]:
    """The literals in `text`, in order. None overlaps another.

    A sum or a percentage that is a bound or an estimate is given only `with_rough`.
    """
    found: list[Literal] = []
    if "://" in text or "www." in text:
        found += _urls(text)
    plain = _plain(text)
    if "@" in plain:
        found += _emails(plain)
    if _CODE.search(plain):
        found += (*_ibans(plain), *_leis(plain), *_phones(plain))
    has_digits = _DIGIT.search(text)
    if has_digits or any(map(text.__contains__, _SPELT_AMOUNT_HINTS)):
        found += (
            Literal(it.start, it.end, _ROUGH[it.kind] if it.is_rough else it.kind, it.text)
            for it in amounts(text)
            if not it.is_rough or (with_rough and it.kind in _ROUGH)
        )
    return found and _apart(found)


def contact_literals(text: str) -> list[Literal]:
    """The emails and IBANs in `text`, and all that could be a phone number if a cue said so."""
    plain = _plain(text)
    found = [*_emails(plain)] if "@" in plain else []
    if _CODE.search(plain):
        found += (*_ibans(plain), *_phones(plain, is_cued=True))
    return [each for each in _apart(found) if each.kind != "bad_iban"]


def narrow(text: str) -> str:
    """The text with every digit and full-width sign in ASCII, and each character in its place."""
    digits = _FOREIGN_DIGIT.sub(lambda digit: str(int(digit[0])), text.translate(_NARROW))
    return _DASH.sub("-", digits)


def _plain(text: str) -> str:
    """The `narrow` text, with a semicolon for each letter of a script that may touch a value."""
    return text if text.isascii() or not _FOREIGN.search(text) else _UNSPACED.sub(";", narrow(text))


def _emails(text: str) -> Iterator[Literal]:
    return (Literal(*each.span(), "email", each[0]) for each in _EMAIL.finditer(text))


def _apart(found: list[Literal]) -> list[Literal]:
    kept: list[Literal] = []
    for each in sorted(found, key=lambda each: each.start):
        if not kept or kept[-1].end <= each.start:
            kept.append(each)
    return kept


def _urls(text: str) -> Iterator[Literal]:
    for found in _URL.finditer(text):
        url = found[0].rstrip(".,;:!?'’*]" + ("" if "(" in found[0] else ")"))
        if url.partition("." if url[0] in "wW" else "//")[2]:
            yield Literal(found.start(), found.start() + len(url), "url", url)


def _has_right_check_digits(code: str) -> bool:
    """Whether a code passes the check of ISO 7064, MOD 97-10."""
    return int("".join(str(int(character, 36)) for character in code)) % 97 == 1


def _ibans(text: str) -> Iterator[Literal]:
    for head in _IBAN.finditer(text):
        shape = _IBAN_BODIES.get(head[0][:2].upper())
        if body := shape and shape.match(text, head.end()):
            written = "".join(text[head.start() : body.end()].split())
            code = written.upper()
            if sum(map(str.isdigit, code)) < len(code) / 2:
                continue
            if _has_right_check_digits(code[4:] + code[:4]):
                yield Literal(head.start(), body.end(), "iban", code)
            elif written == code and not (_LEI.fullmatch(code) and _has_right_check_digits(code)):
                yield Literal(head.start(), body.end(), "bad_iban", code)


def _leis(text: str) -> Iterator[Literal]:
    for found in _LEI.finditer(text):
        code = found[0]
        # One in 97 long account numbers would pass the check.
        if code.isdigit() and "LEI" not in text[max(0, found.start() - 40) : found.start()]:
            continue
        yield Literal(*found.span(), "lei" if _has_right_check_digits(code) else "bad_lei", code)


def _phones(text: str, *, is_cued: bool = False) -> Iterator[Literal]:
    for found in (_CUED_GROUPS if is_cued else _DIGIT_GROUPS).finditer(text):
        if 7 <= len(found[0]) <= 40 and _is_phone(found, is_cued):
            yield Literal(*found.span(), "phone", " ".join(found[0].split()))


def _is_phone(found: re.Match[str], is_cued: bool) -> bool:
    text, start = found.string, found.start()
    number = re.sub("[‑–]", "-", " ".join(found[0].removesuffix(found["extension"] or "").split()))
    digits = sum(map(str.isdigit, number))
    if (
        not 7 <= digits <= 15
        or _NO_PHONE_SHAPE.fullmatch(number)
        or _GOES_ON.match(text, found.end())
    ):
        return False
    if is_cued or ("+" in number and digits >= 9):
        return True
    cues = list(_CUE.finditer(text, max(0, start - 48), start))
    if cues and _LABELS.fullmatch(text, cues[-1].end(), start):
        return bool(cues[-1]["phone"])
    if cues and cues[-1]["phone"] and _LEADS_TO.fullmatch(text, cues[-1].end(), start):
        return digits >= 10 or "-" in number or number[0] in "0("
    return bool(_PHONE_SHAPE.fullmatch(number))
