"""Opens a checkpoint: checks its signature, and what an authority and witnesses say of it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from claimledger.errors import InputError, VerificationError
from claimledger.ledger.db.head import Head
from claimledger.ledger.log.headers import Header
from claimledger.model.checks import check_text, check_whole, shown
from claimledger.model.time import SECOND, TimeLike, format_instant, parse_moment
from claimledger.results import FrozenMap

if TYPE_CHECKING:  # cryptography is slow to load
    from claimledger.ledger.log.checkpoints import Note
    from claimledger.ledger.log.cosignatures import WitnessKey

# How far the ledger's clock and a third party's may differ.
SKEW = 300 * SECOND


class CheckingOptions(TypedDict, total=False):
    """What a checkpoint must have, beyond its signature."""

    authority: str | bytes | None
    witness_keys: Sequence[str]
    quorum: int | None
    existed_by: TimeLike | None
    origin: str | None


class ProofOptions(CheckingOptions, total=False):
    """As `CheckingOptions`, and what a proof is to be checked against."""

    checkpoint: str | None
    since: str | None
    entry: str | Mapping[str, Any] | None


class Opened(NamedTuple):
    """A checkpoint that has passed. `time` is when a third party says that it existed by."""

    origin: str
    size: int
    root: bytes
    time: int | None
    authority: str | None
    witnesses: tuple[str, ...]
    unchecked: tuple[str, ...]

    @property
    def existed_by(self) -> str | None:
        return None if self.time is None else format_instant(self.time)

    @property
    def reported(self) -> dict[str, Any]:
        """The fields that a result has for all this."""
        names = "existed_by", "authority", "witnesses", "unchecked"
        return {name: getattr(self, name) for name in names}

    def check_time(self, header: Header) -> None:
        """Raise if an entry under the checkpoint is dated after the checkpoint existed."""
        if self.time is not None and written_at(header) > self.time + SKEW:
            raise VerificationError(
                f"entry {header.number} is dated {format_instant(written_at(header))}, but a third "
                f"party had seen it by {self.existed_by}; one of their clocks is wrong",
                entry=header.number,
            )


def written_at(header: Header | Head) -> int:
    """When an entry says that it was really written."""
    return max(header.recorded_at, header.imported_at or 0)


def open_checkpoint(note: object, key: object, options: Mapping[str, Any] = FrozenMap()) -> Opened:
    """Check a note against a public key, and against the `CheckingOptions` among the options."""
    from claimledger.ledger.log import checkpoints

    keys = read_witness_keys(options.get("witness_keys"))
    quorum = read_quorum(options.get("quorum"), len(keys), "witness_keys")
    deadline, wanted = _deadline(options), options.get("origin")
    verifier, read = checkpoints.Verifier(key), checkpoints.Note.read(note)
    origin, size, root = verifier.open(note)
    if wanted is not None and origin != check_text(wanted, "the origin"):
        raise VerificationError(f"the checkpoint is of {origin}, and not of {wanted}")
    stamped_at, authority, unchecked = _timestamp(read, options.get("authority"))
    cosigned_at, witnesses = _cosignatures(read, keys, quorum)
    time = min((each for each in (stamped_at, cosigned_at) if each is not None), default=None)
    if deadline is not None and (time is None or time > deadline):
        shown_by = "at no time" if time is None else f"only by {format_instant(time)}"
        raise VerificationError(
            f"the checkpoint is shown to have existed {shown_by}, not by {options['existed_by']}; "
            "the log may have been rewritten since, so ask for a checkpoint of that time"
        )
    unchecked += _uncounted(read, keys)
    return Opened(origin, size, root, time, authority, witnesses, unchecked)


def listed(given: object, what: str) -> list[str]:
    """A caller's texts, of which there may be none, or one alone."""
    if given is None or isinstance(given, str):
        given = [] if given is None else [given]
    if not isinstance(given, Iterable) or isinstance(given, bytes | Mapping):
        raise InputError(f"{what} is {shown(given)}; give a list of texts")
    return [check_text(each, f"one of {what}") for each in given]


def read_witness_keys(given: object) -> list[WitnessKey]:
    """The keys of distinct witnesses. One that is given twice counts once."""
    from claimledger.ledger.log.cosignatures import WitnessKey

    keys: dict[bytes, WitnessKey] = {}
    for key in map(WitnessKey, listed(given, "witness_keys")):
        # An Ed25519 cosignature does not sign the name, so anyone could copy it to the other.
        if keys.setdefault(key.material, key).name != key.name:
            raise InputError(f"{key.name} and {keys[key.material].name} have one key; give one")
    return list(keys.values())


def read_quorum(given: object, count: int, of: str) -> int | None:
    if given is not None and not count:
        raise InputError(f"a quorum is of witnesses; give {of} too")
    return None if given is None else check_whole(given, "the quorum", 1, count)


def _deadline(options: Mapping[str, Any]) -> int | None:
    if options.get("existed_by") is None:
        return None
    if options.get("authority") is None and not options.get("witness_keys"):
        raise InputError("existed_by needs a third party's word; give an authority or witness keys")
    time = parse_moment(options["existed_by"], UTC, "existed_by")
    return time.end - 1 if time.precision == "day" else time.earliest


def _timestamp(note: Note, authority: object) -> tuple[int | None, str | None, tuple[str, ...]]:
    """The earliest time that the authority gives and its name, or else what was not checked."""
    from claimledger.ledger.log import timestamps

    replies = [each.data for each in note.signed_as(timestamps.NAME, timestamps.ID)]
    if authority is None:
        return (
            None,
            None,
            ("the timestamp, for want of the authority's certificate",) * bool(replies),
        )
    trusted, tokens = timestamps.read_certificates(authority), []
    fault = VerificationError("the checkpoint has no timestamp; ask for one that has")
    for reply in replies:
        try:
            token = timestamps.read_token(reply, note.text)
            timestamps.check_issuer(token, trusted)
            tokens.append(token)
        except VerificationError as error:  # it may be another authority's
            fault = error
    if not tokens:
        raise fault
    first = min(tokens, key=lambda token: token.time)
    return first.time, first.authority, ()


def _cosignatures(
    note: Note, keys: Sequence[WitnessKey], quorum: int | None
) -> tuple[int | None, tuple[str, ...]]:
    """The time by which a quorum had cosigned, and the names of all that have.

    A witness is known by its name, so one with two keys counts once.
    """
    names = list(dict.fromkeys(key.name for key in keys))
    needed = read_quorum(quorum, len(names), "witness_keys") or len(names)
    times: dict[str, int] = {}
    for key in keys:
        if (time := key.cosigned_at(note)) is not None:
            times[key.name] = times.get(key.name) or time
    if len(times) < needed:
        lacking = ", ".join(name for name in names if name not in times)
        raise VerificationError(
            f"the checkpoint is cosigned by {len(times)} of these witnesses, and needs {needed}; "
            f"it lacks {lacking}" + "".join(f", and has {each}" for each in _forged(note, keys))
        )
    stated = sorted(filter(None, times.values()))
    return stated[needed - 1] if 0 < needed <= len(stated) else None, tuple(times)


def _uncounted(note: Note, keys: Sequence[WitnessKey]) -> tuple[str, ...]:
    """What there is to say of the lines that look like cosignatures, and are no one's word."""
    from claimledger.ledger.log.cosignatures import stated_time

    known = {(each.name, each.id) for each in keys}
    unknown = dict.fromkeys(
        each.name
        for each in note.signatures
        if (each.name, each.id) not in known and stated_time(each) is not None
    )
    wanting = f"the cosignature of {', '.join(unknown)}, for want of the witness's key"
    return (wanting,) * bool(unknown) + _forged(note, keys)


def _forged(note: Note, keys: Sequence[WitnessKey]) -> tuple[str, ...]:
    return tuple(
        f"a line in the name of {key.name} that its key did not sign, which anyone could have added"
        for key in keys
        if not all(key.has_signed(note.text, each) for each in note.signed_as(key.name, key.id))
    )
