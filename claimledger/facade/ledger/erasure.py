"""The calls that keep, disclose and erase."""

from __future__ import annotations

from collections.abc import Iterable

from claimledger.facade.ledger.base import Base
from claimledger.results import Disclosure, Erasure, Listing, Write
from claimledger.results.retention import RetentionClass
from claimledger.services import disclosure, erasure
from claimledger.services.arguments import Name


class Erasures(Base):
    def disclose(self, *, scope: str | None = None, entity: Name | None = None) -> Disclosure:
        """All that is held in a scope or on an entity, for a subject access request.

        Of a document that is about others too, it has only the passages that concern the entity.
        It leaves out other people's conversations, and logs nothing.
        """
        return disclosure.disclose(self._whole("disclose"), scope, entity)

    def preview_erasure(
        self,
        *,
        source: str | None = None,
        entity: Name | None = None,
        scope: str | None = None,
        redact: bool = False,
        only_free: bool = False,
    ) -> Erasure:
        """What `erase` would take, and what would block it."""
        store = self._whole("preview_erasure")
        return erasure.preview(store, erasure.Request.of(source, entity, scope, redact, only_free))

    def erase(
        self,
        *,
        source: str | None = None,
        entity: Name | None = None,
        scope: str | None = None,
        redact: bool = False,
        only_free: bool = False,
        reason: str,
        preview: Erasure | None = None,
        scrub: bool = True,
    ) -> Erasure:
        """Destroy a source, a scope, or an entity's conversations and all that names it.

        With a `source`, the `scope` is the one that has it. An `Entity` with an id spares its
        namesakes. With `redact`, a document loses only the passages that concern the entity, and
        their claims. `matched` is False in the result if there was no such thing.

        If a hold or a retention class protects any of it, this raises `ErasureBlockedError`. With
        `only_free` it erases the rest, and the result lists what was `kept`.

        Given a `preview`, it refuses if what it would take has changed since. For a batch, pass
        `scrub=False` and then call `scrub` once.
        """
        store = self._committed("erase")
        request = erasure.Request.of(source, entity, scope, redact, only_free)
        return erasure.erase(store, request, reason, preview, scrub)

    def expire(
        self,
        *,
        reason: str = "its retention period is over",
        dry_run: bool = False,
        preview: Erasure | None = None,
        scrub: bool = True,
    ) -> Erasure:
        """Erase what has been kept as long as its class allows. `kept` says what stays, and why.

        Given a `preview`, the result of a `dry_run`, it leaves whatever has fallen due since, and
        refuses if the rest has changed. See docs/retention.md.
        """
        return erasure.expire(self._committed("expire"), reason, dry_run, preview, scrub)

    def scrub(self) -> bool:
        """Clear erased text from a SQLite file's free space. Returns whether any awaited that.

        It rewrites the whole file. `erase` and `expire` end with it, unless given `scrub=False`.
        """
        return erasure.scrub_file(self._committed("scrub"))

    def retain(
        self,
        name: str,
        *,
        at_least: int | None = None,
        at_most: int | None = None,
        covers: Iterable[str] | None = None,
        default: bool | None = None,
    ) -> Write:
        """Say for how many days a retention class keeps what is logged with it as `retention`.

        Of the entries that name no class, old ones too, it has the kinds that it `covers`:
        "source", "table", "claim", "receipt" or "action". The `default` has all the rest. If those
        two are left out, they stay as they were. An entry that names a class still has the
        `at_least` that it would have had without. See docs/retention.md.
        """
        return erasure.retain(self._whole("retain"), name, at_least, at_most, covers, default)

    def retention_classes(self) -> Listing[RetentionClass]:
        """The retention classes in force, by name."""
        return erasure.classes(self._whole("retention_classes"))

    def hold(
        self,
        *,
        source: str | None = None,
        entity: str | None = None,
        scope: str | None = None,
        reason: str,
    ) -> Write:
        """Bar the erasure of a source, an entity, a scope, or else everything.

        With a `source`, the `scope` is the one that has it. The hold's number is `position`.
        """
        return erasure.hold(self._whole("hold"), erasure.Target.of(source, entity, scope), reason)

    def release(self, hold: int, *, reason: str) -> Write:
        """Lift a legal hold."""
        return erasure.release(self._whole("release"), hold, reason)
