"""Who sent a mail, when, about what, and in which thread."""

import re
from datetime import UTC, date, datetime
from email import policy
from email.message import Message
from email.utils import getaddresses, parsedate_to_datetime

from claimledger.errors import InputError
from claimledger.extract.readers.decoding import codec_named, decoded
from claimledger.extract.readers.display_names import person_name
from claimledger.model.names import is_name

_ID = re.compile(r"<([^<>\s]{1,200})>")
# The standard library takes quadratic time over a header.
_LONGEST = {"from": 2000, "date": 2000, "subject": 20_000}
_LONGEST_LIST = 200_000


class Headers:
    """The headers of one mail, decoded. Of two with one name, the first counts.

    `notes` has a note for each header that has been read in an inferred encoding.
    """

    def __init__(self, message: Message, encoding: str | None) -> None:
        self._raw: dict[str, str] = {}
        for name, value in message.raw_items():
            self._raw.setdefault(name.lower(), value)
        self._given = encoding
        # Raw bytes in a header are UTF-8 by RFC 6532, but older mailers use the body's encoding.
        self._declared = codec_named(message.get_content_charset() or "") or "utf-8"
        self.notes: dict[str, str] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._raw

    def text(self, name: str) -> str:
        return _without_encoded_words(self._written(name))

    @property
    def id(self) -> str | None:
        return next(iter(_ID.findall(self._written("message-id"))), None)

    @property
    def thread(self) -> str | None:
        """The id of the first mail in its thread."""
        earlier = _ID.findall(self._written("references") + self._written("in-reply-to"))
        return earlier[0] if earlier else self.id

    @property
    def sender(self) -> str | None:
        """The sender's name ("Roe, Ana" becomes "Ana Roe"), or else the address, or else None."""
        written = self._written("from")
        if bracketed := re.fullmatch(r"([^<>@]*|\"[^\"]*\" *)<([^<>]*)>", written):
            name, address = re.sub(r"\\(.)", r"\1", bracketed[1]), bracketed[2]
        else:
            senders = getaddresses([written])
            name, address = senders[0] if len(senders) == 1 else ("", "")
            name, address = (name, address) if "@" in written else (written, "")
        name = person_name(_without_encoded_words(name.strip().strip('"')), address)
        return next((it for it in (name, address.strip()) if it and is_name(it)), None)

    @property
    def time(self) -> datetime | date | None:
        """When it was sent, if that can be read: only the day if the hour or zone is in doubt."""
        written = re.sub(r"\s*\(.*", "", self._written("date"))
        try:
            if re.match(r"\d{4}-\d\d-\d\d", written):
                is_day = len(written) == 10
                return date.fromisoformat(written) if is_day else datetime.fromisoformat(written)
            if re.search(r"(?i)\d ?[AP]M\b|GMT[-+]|[-+]\d\d:\d\d", written):
                # The standard parser would drop these without a word, and be hours out.
                return parsedate_to_datetime(written).date()
            moment = parsedate_to_datetime(written)
        except (ValueError, OverflowError):
            return None
        if moment.tzinfo is None and written.endswith("-0000"):
            return moment.replace(tzinfo=UTC)
        # A zone that has only a name, such as IST, could be any of several.
        return moment.date() if moment.tzinfo is None and written[-1].isalpha() else moment

    def _written(self, name: str) -> str:
        data = self._raw.get(name, "").encode("utf-8", "surrogateescape")
        if len(data) > _LONGEST.get(name, _LONGEST_LIST):
            raise InputError(f"its {name} header has {len(data):,} bytes; shorten it")
        if data.isascii() and b"\x1b" not in data:  # as the standard has it; ESC starts ISO-2022
            return " ".join(data.decode().split())
        text, note = decoded(data, self._given, self._declared)
        if note:
            self.notes[name] = f"its {name} header is {note}"
        return " ".join(text.split())


def _without_encoded_words(text: str) -> str:
    if "=?" in text:
        text = str(policy.default.header_factory("subject", text))
    return " ".join(text.replace("\0", "").split())
