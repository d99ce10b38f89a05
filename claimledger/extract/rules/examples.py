"""The examples in a pack, run against the rules."""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC
from typing import NamedTuple

from claimledger.extract.rules.pack import Pack
from claimledger.model.claims import Draft
from claimledger.model.sources import Source, read_source


class Trial(NamedTuple):
    """The outcome of one example: the expected claims that are `missing`, and any `unexpected`."""

    line: int
    text: str
    missing: tuple[str, ...]
    unexpected: tuple[str, ...]
    predicate: str
    source: Source


def as_example(draft: Draft) -> str:
    """A claim as an example lists it: "Ana Roe -> not Norvane (hedged) from 2020 to 2024"."""
    parts = [draft.subject.name, "->", *["not"] * draft.negated, draft.value.text]
    parts += [f"({draft.modality})"] * (draft.modality != "stated")
    parts += [
        f"{word} {time.text}"
        for word, time in (("from", draft.valid_from), ("to", draft.valid_to))
        if time
    ]
    return " ".join(parts + [f"{name}={value}" for name, value in draft.qualifiers.items()])


def try_examples(pack: Pack, read: Callable[[Source], Sequence[Draft]]) -> Iterable[Trial]:
    """Run each example of a pack through `read`. Only claims of its own predicate count."""
    details = {"time": pack.head.example_time, "speaker": pack.head.example_speaker}
    for name, packed in pack.predicates.items():
        for text, listed in packed.examples.items():
            with pack.at("predicates", name, "examples", text):
                source = read_source("example", text, details, UTC)
            found = {as_example(draft) for draft in read(source) if draft.predicate == name}
            expected = {" ".join(claim.split()) for claim in listed}
            line = pack.line_of("predicates", name, "examples", text)
            yield Trial(
                line,
                text,
                tuple(sorted(expected - found)),
                tuple(sorted(found - expected)),
                name,
                source,
            )
