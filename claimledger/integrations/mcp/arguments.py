"""The arguments that tools share, described for a model."""

from typing import Annotated

from pydantic import Field

from claimledger import Entity

_TIME = "ISO 8601, such as 2025-03-31 or 2025-03-31T09:00Z"

Name = Annotated[str, Field(max_length=500, description="A person, firm or other entity.")]
Predicate = Annotated[str, Field(max_length=100, description="Such as ceo, employer or residence.")]
SubjectId = Annotated[
    str | None, Field(max_length=200, description="Its identifier, if the name is ambiguous.")
]
Question = Annotated[str, Field(max_length=10_000, description="A question, in plain words.")]
Thread = Annotated[str | None, Field(max_length=200, description="The conversation's name.")]
KnownAt = Annotated[str | None, Field(description=f"Read what was known then: {_TIME}.")]
ValidAt = Annotated[str | None, Field(description=f"Read what was true then: {_TIME}.")]
Time = Annotated[str | None, Field(description=f"{_TIME}; or only a year or a month.")]
Limit = Annotated[int, Field(ge=1, le=50, description="The most items.")]
Offset = Annotated[int, Field(ge=0, description="How many to skip, for the next page.")]
Budget = Annotated[int, Field(ge=50, le=8000, description="The most tokens of evidence.")]


def entity(name: str, identifier: str | None) -> str | Entity:
    return name if identifier is None else Entity(name, identifier)


def own_thread(source: str, thread: str | None) -> str:
    """The thread's name prefixed with the operator's `source`, so that the model cannot add to
    anyone else's thread.

    With no thread, it is `source` alone.
    """
    return source if thread is None else f"{source}/{thread}"
