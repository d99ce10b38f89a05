"""The errors that claimledger raises. A message gives the place, the cause and the remedy."""

from collections.abc import Iterator
from contextlib import contextmanager

from claimledger.results import Answer, Requisition


class Error(Exception):
    """The base of every error that claimledger raises."""


class InputError(Error, ValueError):
    """An argument or a file cannot be used. Nothing of it was written."""


class NotFoundError(InputError):
    """A file, ledger, source or claim does not exist."""


class RestrictedError(InputError):
    """A ledger that is restricted to a scope may not make this call, or write there."""


class ThirdPartyError(Error):
    """An authority, a witness or a signing function failed, was too slow, or answered falsely."""


class VersionError(InputError):
    """The database was written by a newer version, or it or its search index awaits `upgrade`."""


class ConflictChangedError(Error):
    """The conflict is no longer as the caller saw it. Nothing was written."""


class AlreadyDoneError(Error):
    """A write given to `once` had been made by `position`, and its reply is not kept."""

    def __init__(self, message: str, position: int) -> None:
        super().__init__(message, position)
        self.position = position

    def __str__(self) -> str:
        return str(self.args[0])


class RefusedError(Error):
    """`require` found no value fit to act on. `cause` is a word, and `answer` is the evidence."""

    def __init__(
        self, message: str, cause: str, answer: Answer, result: Requisition | None = None
    ) -> None:
        super().__init__(message, cause, answer, result)
        self.cause = cause
        self.answer = answer
        self.result = result
        self.receipt = result.receipt if result else None

    def __str__(self) -> str:
        return str(self.args[0])


class ErasureBlockedError(Error):
    """A legal hold, a retention class or a doubtful clock bars the erasure. That was logged."""


class ExtractionError(Error):
    """The extractor failed on a source. Nothing of that source was written."""


class StorageError(Error):
    """The database could not be reached, read or written."""


class VerificationError(Error):
    """The ledger is not as it was written. `entry` or `table` names the first fault."""

    def __init__(self, message: str, *, entry: int | None = None, table: str | None = None) -> None:
        super().__init__(message)
        self.entry = entry
        self.table = table


@contextmanager
def located(place: str | None) -> Iterator[None]:
    """Prefix any `InputError` raised in the block with the place that it concerns."""
    try:
        yield
    except InputError as error:
        if place is None:
            raise
        raise type(error)(f"{place}: {error}") from None
