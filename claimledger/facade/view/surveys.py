"""The part of a `View` that surveys the whole ledger."""

from datetime import timedelta

from claimledger.facade.view.base import Viewing
from claimledger.facade.view.graph import inferring
from claimledger.results.surveys import GapKind, Gaps, Overview, Stats

# No rule reads these, so it is no gap that they gave no claim.
_UNREAD_KINDS = ("episode", "procedure")


def age_of(max_age: timedelta | str | None) -> str | None:
    """As text, which a receipt can hold."""
    return f"{max_age // timedelta(seconds=1)}s" if isinstance(max_age, timedelta) else max_age


class Surveying(Viewing):
    __slots__ = ()

    def overview(
        self,
        topic: str | None = None,
        *,
        depth: int = 2,
        limit: int = 12,
        budget: int | None = 4000,
    ) -> Overview:
        """The `limit` largest communities of entities, `depth` levels deep, in `budget` tokens."""
        bounds = {"depth": depth, "limit": limit, "budget": budget}
        found: Overview = self._read("overview", None, topic=topic, **bounds)
        return found

    def gaps(
        self,
        kind: GapKind | None = None,
        *,
        max_age: timedelta | str = "1y",
        min_trust: int = 50,
        limit: int = 10,
        infer: bool = False,
    ) -> Gaps:
        """What to go and check: the `limit` most pressing of one kind, or of each.

        A fact is stale if nothing confirmed it within `max_age`, and weak if it has only one voice
        and that has less than `min_trust`. With `infer`, the conflicts are those that rules find.
        """
        bounds = {"max_age": age_of(max_age), "min_trust": min_trust, "limit": limit}
        asked = {"kind": kind, **bounds, "skip_kinds": _UNREAD_KINDS}
        found: Gaps = self._read("gaps", None, **asked, **inferring(infer))
        return found

    def stats(self) -> Stats:
        """How many sources, claims, entities, facts and conflicts there are."""
        found: Stats = self._read("stats")
        return found
