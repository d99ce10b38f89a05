"""A class of retention, as it is in force."""

from typing import ClassVar

from claimledger.results.base import Result


class RetentionClass(Result, frozen=True):
    """For how many days the entries of a class are kept, and who last said so, at which `entry`.

    Besides what names it, it has the kinds that it `covers`. The `default` has all the rest.
    """

    name: str
    at_least: int | None
    at_most: int | None
    covers: tuple[str, ...]
    default: bool
    entry: int
    actor: str
    recorded_at: str
    # A class is never imported history.
    imported: ClassVar[bool] = False
