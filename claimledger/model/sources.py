"""Sources: the texts, and the named parties, that claims cite.

This decides stored bytes: change it only as `model.formats` says.
"""

import re
from bisect import bisect_right
from collections.abc import Mapping
from datetime import tzinfo
from functools import cached_property

import msgspec

from claimledger import lazy
from claimledger.model.canonical import content_id
from claimledger.model.checks import check_choice, check_text, check_whole
from claimledger.model.claims import Draft
from claimledger.model.names import check_entity, name_key
from claimledger.model.tags import Tags, check_tags
from claimledger.model.time import Time, parse_time
from claimledger.model.values import typed_value
from claimledger.results import Entity

SOURCE_NAME_LIMIT = 500
DEFAULT_TRUST = {"document": 50, "user": 50, "tool": 50, "model": 20, "agent": 20}
KINDS = ("fact", "episode", "preference", "procedure")
# A block of YAML at the top of a text. It stays in the text, so offsets are those of the file.
FRONT_MATTER = lazy.pattern(
    r"\A\s*---[ \t]*\n(?=[\w\"'-][^\n]*:|#)(.*?\n)(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE
)


class Source(msgspec.Struct, frozen=True, dict=True):
    """A text that claims cite, with who gave it and when.

    `text` is None for a source that is only a name, cited by claims made through a call.
    """

    name: str
    text: str | None = None
    time: Time | None = None
    title: str | None = None
    speaker: str | None = None
    thread: str | None = None
    origin: str = "document"
    kind: str = "fact"
    retention: str | None = None
    # Whether it is a table that lists everything in its series as of `time`.
    snapshot: bool = False
    # Where in the text each page starts.
    pages: tuple[int, ...] = ()
    # The hash of the file that the text was read from.
    sha256: str | None = None
    # Tells the speaker from namesakes.
    speaker_id: str | None = None
    # The entity that it is about: the subject of whatever names no other.
    about: str | None = None
    # What the turn before it asked for, such as "new address": see `extract.grammar.talk`.
    asked: str | None = None
    # In a tool's result, the user whose conversation it is, and what tells them from namesakes.
    user: str | None = None
    user_id: str | None = None
    tags: Tags = ()
    # Part of its id, so the same text in two scopes is two sources.
    scope: str | None = None

    def content(self) -> dict[str, object]:
        """The fields that are hashed to make the source's id, without the empty ones.

        `retention` is left out because, like trust, it only says how the source is treated, and
        `sha256` because it only says how the text was saved.
        """
        fields = msgspec.structs.asdict(self) | {"time": self.time.encode() if self.time else None}
        del fields["retention"], fields["sha256"]
        return {name: field for name, field in fields.items() if field}

    @cached_property
    def id(self) -> str:
        return content_id("source", self.content())

    def within(self, scope: str | None) -> "Source":
        return self if scope == self.scope else msgspec.structs.replace(self, scope=scope)

    def page_at(self, offset: int) -> int | None:
        """The page, counted from 1, that has this character. None if the source has no pages."""
        return bisect_right(self.pages, offset) or None

    def identify_speaker(self, draft: Draft) -> Draft:
        """The draft, with the speaker's id on a subject or value that has the speaker's name.

        The identifier binds that name throughout the source.
        """
        if self.speaker is None or self.speaker_id is None:
            return draft
        key, subject, value = name_key(self.speaker), draft.subject, draft.value
        if name_key(subject.name) == key:
            subject = Entity(subject.name, self.speaker_id)
        if value.type == "entity" and name_key(value.text) == key:
            value = typed_value("entity", value.text, self.speaker_id)
        return msgspec.structs.replace(draft, subject=subject, value=value)


def check_source_name(name: object) -> str:
    return check_text(name, "the source's name", limit=SOURCE_NAME_LIMIT)


def check_origin(origin: object) -> str:
    return check_choice(origin, "origin", DEFAULT_TRUST)


def check_trust(trust: object) -> int | None:
    return None if trust is None else check_whole(trust, "trust", 0, 100)


def read_source(name: object, text: object, fields: Mapping[str, object], zone: tzinfo) -> Source:
    """A source from a caller's fields. One that is None or empty counts as not given."""
    given = {key: field for key, field in fields.items() if field not in (None, "")}

    def label(key: str) -> str | None:
        return check_text(given[key], key) if key in given else None

    speaker = check_entity(given["speaker"], "speaker") if "speaker" in given else None
    about = label("about")
    return Source(
        name=check_source_name(name),
        text=check_text(text, "the text"),
        time=parse_time(given["time"], zone) if "time" in given else None,
        title=label("title"),
        speaker=speaker.name if speaker else None,
        speaker_id=speaker.id if speaker else None,
        thread=label("thread"),
        origin=check_origin(given.get("origin", "document")),
        kind=check_choice(given.get("kind", "fact"), "kind", KINDS),
        retention=label("retention"),
        about=check_entity(about, "about").name if about else None,
        tags=check_tags(given["tags"]) if "tags" in given else (),
    )


_EPISODE = lazy.pattern(r"Task: (.*?)\nOutcome: (.*)", re.DOTALL)
_CONTINUATION = "\n  "


def episode_text(task: str, outcome: str) -> str:
    """The text of an episode's source.

    Continuation lines are indented, so that the task and the outcome can be told apart.
    """
    task, outcome = (part.replace("\n", _CONTINUATION) for part in (task, outcome))
    return f"Task: {task}\nOutcome: {outcome}"


def task_and_outcome(text: str, title: str | None) -> tuple[str, str]:
    """Split an episode's text into its task and its outcome.

    An episode that was ingested as free text has its title for a task.
    """
    if found := _EPISODE.fullmatch(text):
        return found[1].replace(_CONTINUATION, "\n"), found[2].replace(_CONTINUATION, "\n")
    return title or "", text
