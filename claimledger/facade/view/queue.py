"""The read of what awaits a person."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Unpack

from claimledger.facade.view.base import Base
from claimledger.results.queue import Queue, QueueKind, QueueOrder
from claimledger.services import reads, requests
from claimledger.services.arguments import Name, Weighing


class QueueReads(Base):
    __slots__ = ()

    def queue(
        self,
        subject: Name | None = None,
        predicate: str | None = None,
        *,
        kind: QueueKind | Iterable[QueueKind] | None = None,
        assignee: str | None = None,
        item: str | None = None,
        sort: QueueOrder = "relied",
        limit: int | None = 20,
        offset: int = 0,
        **weighing: Unpack[Weighing],
    ) -> Queue:
        """What is open: conflicts, pending rulings, discrepancies, unread passages and duplicates.

        `sort` puts first what actions and receipts "relied" on, the "oldest", or what has the most
        "sources". An `assignee` of "" means nobody, and a `limit` of None every item. With an
        `item`'s id it gives just that, or whatever that conflict has become. A `policy` marks the
        side that it prefers.
        """
        return self._read(
            reads.QUEUE,
            subject=subject,
            predicate=predicate,
            kind=requests.listed(kind),
            assignee=assignee,
            item=item,
            sort=sort,
            limit=limit,
            offset=offset,
            **requests.weighing(weighing),
        )
