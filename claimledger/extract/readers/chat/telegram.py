"""Telegram Desktop's export, result.json: one chat, or all of an account's."""

from collections.abc import Iterator

from claimledger.errors import InputError
from claimledger.extract.readers.chat.parts import Fields, as_json, first_of, parts_of
from claimledger.extract.readers.chat.posts import Post, notices_left_out, quoted
from claimledger.extract.readers.chat.times import instant
from claimledger.extract.readers.records import Fault, Original, Piece


def chats_in(fields: Fields) -> list[Fields]:
    """The chats of an export, or none if the object is no such export."""
    lists = [
        it.get("list") for key in ("chats", "left_chats") if isinstance(it := fields.get(key), dict)
    ]
    chats = [chat for listed in lists for chat in parts_of(listed)] or [fields]
    return chats if any(map(_is_chat, chats)) else []


def _is_chat(fields: Fields) -> bool:
    return isinstance(fields.get("messages"), list) and any(
        it.get("type") in ("message", "service")
        and "date" in it
        and "role" not in it
        and (
            it.keys() & {"from_id", "actor_id", "text_entities"}
            or it.keys() >= {"id", "from", "text"}
        )
        for it in parts_of(fields["messages"][:5])
    )


def read(original: Original, chats: list[Fields]) -> Iterator[Piece]:
    for index, chat in enumerate(chats, 1):
        name, place = original.name, original.place
        # Each export is called result.json, and a message's id is only unique within its chat.
        if "id" in chat or len(chats) > 1:
            name = f"{name}#{chat.get('id', index)}"
        if len(chats) > 1:
            place = f"{place}: chat {index}"
        notices = []
        for number, message in enumerate(parts_of(chat.get("messages")), 1):
            key, text = message.get("id", number), _text(message)
            if message.get("type") == "service" or not text:
                notices.append(key)
                continue
            here, sender = f"{place}: message {key}", message.get("from")
            try:
                time = instant(first_of(message, ("date_unixtime", "date")))
            except InputError as error:
                yield Fault(here, error)
                continue
            speaker = sender if isinstance(sender, str) else None
            yield Post(key, here, as_json(message), text, speaker, time).record(
                name, original.thread or name
            )
        yield from notices_left_out(place, "message", notices)


def _text(message: Fields) -> str:
    """What a message shows. One that was forwarded is quoted, since its sender did not write it."""
    text = "".join(map(_styled, parts_of(first_of(message, ("text", "text_entities"))))).strip()
    return quoted(text) if text and "forwarded_from" in message else text


def _styled(part: Fields) -> str:
    text = str(part.get("text") or "")
    match part.get("type"):
        case "strikethrough":
            return "\n".join(
                it and it.replace(it.strip(), f"~~{it.strip()}~~", 1) for it in text.split("\n")
            )
        case "blockquote":
            return f"\n{quoted(text)}\n\n"
        case "pre":
            return f"\n```\n{text}\n```\n"
    return text
