"""Notes with a turn what the turns before it asked for, so that its claims depend on it alone."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from claimledger.extract.grammar.talk.questions import asked_for, is_put_to
from claimledger.extract.tool_results.requests import OWN_RECORD, asks_for_own_record
from claimledger.model.sources import Source

# How many turns back to look for what the speaker last said, past a tool's calls and results.
EXCHANGE = 6
# Among people, a longer turn goes its own way too often to be read as a bare answer.
_LONGEST_ANSWER = 120
# A file may mix the turns of this many conversations. Beyond that, the stalest is forgotten.
_MOST_THREADS = 1000


class Said(NamedTuple):
    """An earlier turn."""

    text: str
    speaker: str | None
    origin: str


def as_reply(source: Source, before: Sequence[Said | None]) -> Source:
    """A turn with what it was `asked` for. `before` has None for a turn that was erased."""
    asked = _asked(source, before[-EXCHANGE:]) if before and before[-1] else None
    return replace(source, asked=asked) if asked else source


def _asked(source: Source, before: Sequence[Said | None]) -> str | None:
    question, known = before[-1], [it for it in before if it]
    assert question is not None
    if source.origin == "document":
        own = [it.text for it in known if it.speaker == source.speaker]
        is_answer = _is_between_two(source, question, known)
    else:
        own = [it.text for it in known if it.origin == "user"]
        is_answer = source.origin == "user" and question.origin == "model"
    last = own[-1] if own else ""
    if source.origin == "tool":
        return OWN_RECORD if source.user and asks_for_own_record(last) else None
    return asked_for(question.text, last) if is_answer else None


def _is_between_two(source: Source, question: Said, before: Sequence[Said]) -> bool:
    """Whether a person's short turn follows the words to them of the only other who is talking."""
    if not source.speaker or len(source.text or "") > _LONGEST_ANSWER:
        return False
    speakers = {it.speaker for it in before} - {None}
    is_other = question.speaker != source.speaker and speakers <= {source.speaker, question.speaker}
    return is_other and is_put_to(question.text, source.speaker)


class Exchanges:
    """The last few turns of each conversation in one file.

    No other file is looked at, so the order in which files are ingested changes no source.
    """

    def __init__(self) -> None:
        self._threads: dict[str | None, list[Said]] = {}

    def next_turn(self, source: Source) -> Source:
        """The file's next turn, with what it was `asked` for."""
        before = self._threads.pop(source.thread, [])
        said = Said(source.text or "", source.speaker, source.origin)
        self._threads[source.thread] = [*before, said][-EXCHANGE:]
        if len(self._threads) > _MOST_THREADS:
            del self._threads[next(iter(self._threads))]
        return as_reply(source, before)
