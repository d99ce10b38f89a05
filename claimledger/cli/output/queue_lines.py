"""The queue's items, one line each, with as much as fits the terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from claimledger import QueueItem
from claimledger.cli.output.terminal import count, safe
from claimledger.cli.output.wording import minute, named, short
from claimledger.results.wording import extent

# How short a text may be cut to make room for another, and for a minor mark.
_LEAST, _ENOUGH = 12, 20


class _Line(NamedTuple):
    """The parts of a line. `sides` follow the subject and `about`, and come before the `rest`."""

    lead: str
    subject: str
    about: str
    sides: Sequence[str]
    rest: str
    marks: Sequence[str]

    def __str__(self) -> str:
        marks = f"  [{', '.join(self.marks)}]" * bool(self.marks)
        return f"{self.lead}{self.words}{marks}"

    @property
    def words(self) -> str:
        return f"{self.subject}{self.about}{' | '.join(self.sides)}{self.rest}"


def lines(items: Sequence[QueueItem], width: int) -> list[str]:
    """If any line is too long, none names its kind: its id tells that, and they stay aligned."""
    topics = Counter((it.subject, it.subject_id, it.predicate) for it in items if it.conflict)
    whole = [_whole(it, topics[it.subject, it.subject_id, it.predicate] > 1) for it in items]
    if all(cell_len(str(line)) <= width for line in whole):
        return list(map(str, whole))
    return [_fitted(item, line, width) for item, line in zip(items, whole, strict=True)]


def short_id(item: QueueItem) -> str:
    return short(item.id) if item.kind == "conflict" else item.id


def _whole(item: QueueItem, has_twin: bool) -> _Line:
    """A conflict has its dates if it ends, or if another on the page is on the same matter."""
    conflict, sides, rest = item.conflict, [side.value for side in item.sides], ""
    about = f", {item.predicate}" if item.subject else ""
    if conflict and (conflict.valid_to or (has_twin and conflict.valid_from)):
        about += f", {extent(conflict)}"
    about += ": " * bool(about)
    if item.ruling or item.unread:
        sides = [item.summary]
    elif item.discrepancy:
        sides = [f"“{side}”" for side in sides]
        rest = f" in “{item.discrepancy.sides[1].citation.quote}”"
    elif item.duplicate:
        rest = f" ({item.duplicate.reason})"
    elif conflict and conflict.kind == "unique":
        about += f"{conflict.values[0].value} is held by "
    return _Line(
        safe(f"{short_id(item):8}  {item.kind}  "),
        safe(named(item.subject or "", item.subject_id)),
        safe(about),
        list(map(safe, sides)),
        safe(rest),
        _marks(item),
    )


def _marks(item: QueueItem, *, briefly: bool = False) -> list[str]:
    relied = count(item.actions, "action") if item.actions else count(item.receipts, "receipt")
    remarks = _remarks(item)
    marks = {
        relied: item.receipts,
        "lapsed" if briefly else f"ruling {item.lapsed} lapsed": item.lapsed,
        count(remarks, "note"): remarks,
        safe(f"@{item.assignee}"): item.assignee,
    }
    return [mark for mark, applies in marks.items() if applies]


def _remarks(item: QueueItem) -> int:
    return sum(note.text is not None for note in item.notes)


def _fitted(item: QueueItem, line: _Line, width: int) -> str:
    """The fullest form that fits. The id and the last marks are never cut."""
    line = line._replace(lead=safe(f"{short_id(item):8}  "))
    for shorter in _shortened(item, line, width):
        if cell_len(text := str(shorter)) <= width:
            return text
    bare = shorter._replace(subject="", about="", sides=(), rest="")
    room = max(width - cell_len(str(bare)), _LEAST)
    return str(bare._replace(subject=_cut(shorter.words, room)))


def _shortened(item: QueueItem, line: _Line, width: int) -> Iterator[_Line]:
    """Ever shorter forms of a line, each without the least telling part of the last."""
    yield line
    if (conflict := item.conflict) and conflict.valid_to:  # no two on one matter end together
        about = line.about.replace(extent(conflict), f"to {minute(conflict.valid_to)}")
        yield (line := line._replace(about=about))
    sides = line.sides
    for kept in range(len(sides) - 1, 1, -1):
        yield (line := line._replace(sides=sides[:kept], rest=f" +{len(sides) - kept}"))
    yield (line := line._replace(marks=_marks(item, briefly=True)))
    if item.duplicate:
        yield (line := line._replace(rest=""))
    if item.ruling:
        yield (line := line._replace(sides=[safe(f"for {item.ruling.chosen}")]))
    if item.discrepancy:
        line = line._replace(sides=[f"{_cut(side[:-1], 2 * _LEAST)}”" for side in sides])
        room = width - cell_len(str(line._replace(rest="")))
        yield (line := line._replace(rest=_cut(line.rest, room) if room >= _LEAST else ""))
    if item.kind == "conflict":  # two whole names tell more than a firm's legal form
        yield line._replace(subject=_cut(line.subject, 2 * _LEAST))
        if max(map(cell_len, sides[:2])) <= _LEAST:  # a figure that is cut would mislead
            yield (line := line._replace(sides=sides[:1], rest=f" +{len(sides) - 1}"))
    minor = (count(item.receipts, "receipt"), count(_remarks(item), "note"))
    chief = [mark for mark in line.marks if mark not in minor]
    for marks, least in ((line.marks, _ENOUGH), (chief, _LEAST)):
        for most in range(width, least - 1, -1):
            cut = [_cut(side, most) for side in line.sides]
            yield line._replace(subject=_cut(line.subject, most), sides=cut, marks=marks)


def _cut(text: str, most: int) -> str:
    return text if cell_len(text) <= most else set_cell_size(text, most - 1).rstrip() + "…"
