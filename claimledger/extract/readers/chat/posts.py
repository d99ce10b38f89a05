"""What one person said in a chat among people, or in a meeting, as a source."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from claimledger.extract.readers.records import Record, Remark, hash_of
from claimledger.extract.regexes import regex
from claimledger.model.names import is_name

_STRUCK = regex(r"(?<![\w~])~([^\s~\d$£€](?:[^~\n]*[^\s~])?|[^\s~]+)~(?![\w~])")
_MOST_LISTED = 5


class Post(NamedTuple):
    """A message or a turn. `key` ends its source's name, and `written` is how the file has it."""

    key: object
    place: str
    written: str
    text: str
    speaker: str | None = None
    time: object = None

    def record(self, chat: str, thread: object) -> Record:
        """Its source. The caller's speaker never applies: "I" is its own speaker, or unknown."""
        speaker = self.speaker if self.speaker and is_name(self.speaker) else None
        return Record(
            self.place,
            f"{chat}#{self.key}",
            self.text,
            {"speaker": speaker, "time": self.time},
            hash_of(self.written),
            fallbacks={"thread": thread},
            unset=("speaker",),
            is_turn=True,
        )


def with_strikes_doubled(text: str) -> str:
    """The text with a messenger's ~struck words~ as in Markdown, where they give no claim."""
    return _STRUCK.sub(r"~~\1~~", text)


def quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.split("\n"))


def notices_left_out(place: str, unit: str, keys: Sequence[object]) -> Iterator[Remark]:
    """One remark for all the messages of a chat that nobody wrote, if there are any."""
    if keys:
        more = f" and {len(keys) - _MOST_LISTED:,} more" if len(keys) > _MOST_LISTED else ""
        listed = f"{unit}{'s' * (len(keys) > 1)} {', '.join(map(str, keys[:_MOST_LISTED]))}{more}"
        yield Remark(place, f"left out, being the program's notices or media: {listed}")
