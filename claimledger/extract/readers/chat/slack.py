"""Slack's export: a folder for each channel, with a list of messages for each day."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from claimledger.errors import InputError
from claimledger.extract.readers.chat.parts import Fields, first_of
from claimledger.extract.readers.chat.posts import (
    Post,
    notices_left_out,
    quoted,
    with_strikes_doubled,
)
from claimledger.extract.readers.chat.times import instant
from claimledger.extract.readers.records import Fault, Original, Piece, Record
from claimledger.extract.regexes import regex

# Any other subtype is the program's own notice, such as "channel_join".
_WRITTEN = (None, "bot_message", "file_share", "me_message", "thread_broadcast", "reply_broadcast")
_LINK = regex(r"<([@#!]|(?=[a-z]+:))([^<>|]*)(?:\|([^<>]*))?>")
_DAY = regex(r"\d{4}-\d\d-\d\d")


def is_message(fields: Fields) -> bool:
    is_stamped = fields.get("type") == "message" and "ts" in fields
    return is_stamped and not fields.keys() & {"role", "content"}


def is_directory(fields: Fields) -> bool:
    """Whether it is an item of users.json or channels.json, which an export has beside its days."""
    return "text" not in fields and any(
        fields.keys() >= keys
        for keys in ({"id", "team_id", "profile"}, {"id", "created", "members"})
    )


def read(original: Original, messages: Sequence[tuple[int, str, Fields]]) -> Iterator[Piece]:
    """The sources in a list of messages, each given with its number and as it is written."""
    names = {
        str(it.get("user")): name for *_, it in messages if (name := _name(it)) and "user" in it
    }
    path = PurePosixPath(original.name)
    is_day = _DAY.fullmatch(path.stem) and path.parent.name
    channel = original.thread or (str(path.parent) if is_day else original.name)
    notices, unnamed = [], set()
    for number, written, fields in messages:
        place, text = f"{original.place}: message {number}", _text(fields, names)
        if fields.get("subtype") not in _WRITTEN or not text:
            notices.append(number)
            continue
        user = str(fields.get("user") or "")
        speaker = _name(fields) or names.get(user) or user
        unnamed |= {user} if user and speaker == user and not fields.get("bot_id") else set()
        thread = f"{channel}#{fields['thread_ts']}" if fields.get("thread_ts") else channel
        try:
            post = Post(
                fields.get("ts") or number, place, written, text, speaker, instant(fields.get("ts"))
            )
        except InputError as error:
            yield Fault(place, error)
            continue
        record = post.record(original.name, thread)
        yield _as_tools(record, fields) if _is_bots(fields) else record
        if fields.get("files"):
            yield original._replace(place=place).remark("left out, being no text: files")
    if unnamed:
        ids = ", ".join(sorted(unnamed))
        yield original.remark(
            f"it gives no name for {ids}, so the id is the speaker; `link` it to one"
        )
    yield from notices_left_out(original.place, "message", notices)


def _name(fields: Fields) -> str | None:
    profile = fields.get("user_profile")
    own = profile if isinstance(profile, dict) else {}
    name = first_of(own, ("real_name", "display_name", "name"))
    name = name or first_of(fields, ("real_name", "user_name", "username"))
    return name if isinstance(name, str) else None


def _is_bots(fields: Fields) -> bool:
    return fields.get("subtype") == "bot_message" or bool(fields.get("bot_id"))


def _as_tools(record: Record, fields: Fields) -> Record:
    """A bot's message, whose "I" may be anyone that it relays."""
    details = {**record.details, "speaker": None, "origin": "tool", "title": _name(fields)}
    return record._replace(details=details)


def _text(fields: Fields, names: Mapping[str, str]) -> str:
    """What a message shows. A message or page that it shares is quoted below it."""
    listed = fields.get("attachments")
    shared = (
        [it.get("text") for it in listed if isinstance(it, dict)]
        if isinstance(listed, list)
        else []
    )
    blocks = [_shown(str(fields.get("text") or ""), names)]
    blocks += [quoted(_shown(it, names)) for it in shared if it and isinstance(it, str)]
    return "\n\n".join(filter(None, blocks))


def _shown(text: str, names: Mapping[str, str]) -> str:
    def link(found: re.Match[str]) -> str:
        sign, target, label = found.groups()
        if sign == "@":
            return names.get(target) or f"@{label or target}"
        return sign.replace("!", "@") + (label or target).lstrip("@")

    own, _, rest = _LINK.sub(link, text).partition("&gt;&gt;&gt;")
    shown = f"{own}\n{quoted(rest.strip())}" if rest else own
    plain = re.sub("&(?:amp|lt|gt);", lambda it: html.unescape(it[0]), shown)
    return with_strikes_doubled(plain).strip()
