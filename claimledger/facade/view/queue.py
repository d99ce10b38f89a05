"""The read of what awaits a person."""

from claimledger.facade.view.base import Base


class QueueReads(Base):
    __slots__ = ()
