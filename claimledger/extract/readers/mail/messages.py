"""E-mail: one message, or an mbox of them. Each is a source, and so is each attachment."""

import codecs
import json
import mimetypes
import re
from collections import Counter
from collections.abc import Iterator
from email import errors, message_from_bytes, policy
from email.message import Message
from typing import cast

from claimledger.errors import InputError
from claimledger.extract.readers import html
from claimledger.extract.readers.decoding import codec_named, decoded, with_line_feeds
from claimledger.extract.readers.mail.headers import Headers
from claimledger.extract.readers.mail.replies import unflowed, with_quotes_marked
from claimledger.extract.readers.records import Fault, Original, Piece, Remark, hash_of, with_share
from claimledger.model.checks import shown

# A body's own "From " is not always escaped, so the time and a header have to follow.
_ENVELOPE = re.compile(rb"^From \S+ [^\n]{0,80}\d:\d\d[^\n]{0,80}\n(?=[!-9;-~]+:)", re.MULTILINE)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_BROKEN = (
    errors.StartBoundaryNotFoundDefect,
    errors.NoBoundaryInMultipartDefect,
    errors.InvalidBase64LengthDefect,
)
_SUFFIXES = {
    "message/rfc822": ".eml",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
}
# Python's own table, not the machine's, so that names are the same everywhere.
_TYPES = mimetypes.MimeTypes()


def read(original: Original) -> Iterator[Piece | Original]:
    yield from _read_mail(original, _as_bytes(original.data), is_boxed=False)


def read_box(original: Original) -> Iterator[Piece | Original]:
    data = _as_bytes(original.data)
    envelopes = list(_ENVELOPE.finditer(data))
    if not envelopes or data[: envelopes[0].start()].strip():
        raise InputError('it does not start with the "From " line of an mbox; try it as .eml')
    ends = [envelope.start() for envelope in envelopes[1:]] + [len(data)]
    for number, (envelope, end) in enumerate(zip(envelopes, ends, strict=True), 1):
        written = data[envelope.end() : end]
        mail = original._replace(data=written, place=f"{original.place}: message {number}")
        try:
            for piece in _read_mail(mail, _ESCAPED_FROM.sub(rb"\1", written), is_boxed=True):
                yield with_share(piece, number / len(ends))
        except InputError as error:
            yield Fault(mail.place, error)


def _as_bytes(data: bytes) -> bytes:
    """A mail's bytes as the parser needs them: no byte-order mark, and line feeds.

    An editor may have saved it with such a mark, and an old Mac with returns alone.
    """
    data = (decoded(data, "utf-8").text.encode() if data.startswith(_MARKS) else data).lstrip()
    return data if b"\n" in data else data.replace(b"\r", b"\n")


def _read_mail(original: Original, data: bytes, *, is_boxed: bool) -> list[Piece | Original]:
    try:
        return list(_Mail(original, message_from_bytes(data), is_boxed).pieces())
    except InputError:
        raise
    except (errors.MessageError, RecursionError, ValueError, LookupError) as error:
        raise InputError(f"the mail is broken ({type(error).__name__}); export it again") from None


class _Mail:
    """One parsed message, which gives a source, remarks and its attachments."""

    def __init__(self, original: Original, message: Message, is_boxed: bool) -> None:
        self._message = message
        self._headers = Headers(message, original.encoding)
        if is_boxed:
            # Not its number in the box, which changes when another is deleted.
            key = self._headers.id or hash_of(b" ".join(original.data.split()))[:12]
            original = original._replace(name=f"{original.name}#{key}")
        self._original = original._replace(thread=self._headers.thread or original.thread)
        self._remarks: list[Remark] = []
        self._attached: list[Message] = []

    def pieces(self) -> Iterator[Piece | Original]:
        headers, original = self._headers, self._original
        if not any(name in headers for name in ("from", "date", "subject", "message-id")):
            raise InputError("it has no mail headers; if it is plain text, name it .txt")
        body = with_quotes_marked(self._body(self._message), headers.sender)
        if body.startswith("-----BEGIN PGP MESSAGE-----"):
            raise InputError("the mail is encrypted; save a decrypted copy")
        # The addresses say who really wrote to whom. As front matter, they give no claims.
        envelope = "".join(
            f"{name}: {json.dumps(headers.text(name), ensure_ascii=False)}\n"
            for name in ("from", "to", "cc")
            if headers.text(name)
        )
        subject, time = headers.text("subject"), headers.time
        text = f"---\n{envelope}---\n" * bool(envelope) + (body or subject)
        if text or not self._attached:
            yield original.record(text, time=time, title=subject, speaker=headers.sender)
        if "date" in headers and time is None:
            yield original.remark(f"left undated: {shown(headers.text('date'))} is no mail date")
        yield from map(original.remark, headers.notes.values())
        yield from self._remarks
        yield from self._attachments()

    def _body(self, part: Message) -> str:
        """The text of a MIME part. Files and parts that are not text go to `_attached` instead."""
        kind = part.get_content_type()
        if kind in _ENCRYPTED:
            raise InputError("the mail is encrypted or wrapped in S/MIME; save a plain copy")
        _check_whole(part)
        if any(isinstance(it, errors.CloseBoundaryNotFoundDefect) for it in part.defects):
            self._remarks.append(self._original.remark("the mail seems to be cut short"))
        if part.get_content_maintype() == "multipart":
            inner = cast(list[Message], part.get_payload())
            texts = [text for text in map(self._body, inner) if text.strip()]
            return _fullest(texts) if kind == "multipart/alternative" else "\n\n".join(texts)
        is_file = part.get_content_disposition() == "attachment" or part.get_filename()
        if is_file or kind not in ("text/plain", "text/html"):
            self._attached.append(part)
            return ""
        data = _content(part)
        declared = codec_named(part.get_content_charset() or "")
        if declared is None and kind == "text/html":
            declared = html.declared_charset(data)
        text, remarks = self._original._replace(data=data, declared=declared).decoded()
        self._remarks += remarks
        if kind == "text/html":
            return html.visible_text(html.parse(text))
        if str(part.get_param("format")).lower() == "flowed":
            is_deleted = str(part.get_param("delsp")).lower() == "yes"
            return unflowed(with_line_feeds(text), delete_space=is_deleted)
        return with_line_feeds(text)

    def _attachments(self) -> Iterator[Original | Fault]:
        mail, seen = self._original, Counter[str]()
        for part in self._attached:
            name = _file_name(part)
            seen[name] += 1
            name = name if seen[name] == 1 else f"{seen[name]}/{name}"
            place = f"{mail.place}: {name}"
            declared = codec_named(part.get_content_charset() or "")
            # The caller's encoding is for the mail, so an attachment that names another keeps it.
            given = mail.encoding if declared in (None, "utf-8") else None
            try:
                yield Original(
                    _content(part), f"{mail.name}/{name}", place, given, mail.thread, declared
                )
            except InputError as error:
                yield Fault(place, error)


def _fullest(alternatives: list[str]) -> str:
    """The first version of a body that is at least half as long as the longest.

    That is the plain one, unless it only points to the others.
    """
    longest = max(alternatives, key=len, default="")
    return next((text for text in alternatives if 2 * len(text) >= len(longest)), "")


def _content(part: Message) -> bytes:
    if part.is_multipart():  # an attached mail
        unfolded = policy.compat32.clone(max_line_length=None, mangle_from_=False)
        inner = cast(list[Message], part.get_payload())
        return b"".join(message.as_bytes(policy=unfolded) for message in inner)
    data = cast(bytes, part.get_payload(decode=True))
    _check_whole(part)
    return data


def _check_whole(part: Message) -> None:
    if any(isinstance(defect, _BROKEN) for defect in part.defects):
        raise InputError("its MIME parts are broken or cut short; export it again")


def _file_name(part: Message) -> str:
    """An attachment's name with no folders, and with an extension for its type if it needs one."""
    raw = {name.lower(): value for name, value in part.raw_items()}
    named = Message()
    for header in ("content-disposition", "content-type"):
        if header in raw:
            named[header] = raw[header].encode("utf-8", "surrogateescape").decode(errors="replace")
    written = str(policy.default.header_factory("subject", named.get_filename() or ""))
    name = " ".join(re.split(r"[/\\]", written)[-1].replace("\0", "").split())[-100:]
    kind = part.get_content_type()
    suffix = _SUFFIXES.get(kind) or _TYPES.guess_extension(kind) or ""
    is_named = re.search(r"\.\w{1,5}$", name) and kind != "message/rfc822"
    is_vague = kind == "application/octet-stream" or name.lower().endswith(suffix)
    return (name or "attachment") + ("" if is_named or is_vague else suffix)
