"""The calls that work the queue."""

from claimledger.facade.ledger.base import Base


class Review(Base):
    pass
