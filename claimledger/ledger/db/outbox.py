"""A psycopg connection that holds statements back, and sends them together in one round trip."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Any

import psycopg
from psycopg.errors import PipelineAborted
from psycopg.pq import TransactionStatus

from claimledger.ledger.db.database import interrupt_behind
from claimledger.ledger.db.prepared import Asked, Row

# This many are sent without waiting for more, to bound memory.
_MOST_HELD = 256


class _Statement:
    __slots__ = ("cursor", "sql", "values")

    def __init__(self, sql: str, values: Sequence[object] | None) -> None:
        self.sql, self.values = sql, values
        self.cursor: psycopg.Cursor[Row] | None = None


class OutboxConnection(psycopg.Connection[Row]):
    """Statements run in the order given, but none is sent until some answer is needed.

    So a statement's error is raised by a later call. Any error in sending closes the connection or
    fails its transaction, so that a write cannot be committed with a statement missing.

    It must be in autocommit, since psycopg would spend a round trip on its own BEGIN.
    """

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._held: list[_Statement] = []

    @property
    def is_in_transaction(self) -> bool:
        return self.pgconn.transaction_status == TransactionStatus.INTRANS

    def ask(self, sql: str, values: Sequence[object] | None = None) -> Asked:
        """Hold a statement back. Returns a function that gives its rows, to be called only once."""
        if len(self._held) >= _MOST_HELD:
            self.send()
        self._held.append(statement := _Statement(sql, values))

        def rows() -> list[Row]:
            if statement.cursor is None:
                self.send()
            assert statement.cursor, "its transaction has been rolled back"
            return statement.cursor.fetchall()

        return rows

    def cursor(self, *arguments: Any, **options: Any) -> Any:
        """As psycopg's, after sending what is held. SQLAlchemy runs everything on a new cursor."""
        self.send()
        return super().cursor(*arguments, **options)

    def commit(self) -> None:
        if self._held and self._held[-1].sql != "COMMIT":
            self.ask("COMMIT")
        self.send()
        super().commit()

    def rollback(self) -> None:
        self._held.clear()
        super().rollback()

    @staticmethod
    def is_lost(error: BaseException) -> bool:
        """Whether an error means that the connection is gone, and not that it refused something."""
        return isinstance(error, psycopg.Error) and (
            error.diag.severity_nonlocalized in ("FATAL", "PANIC")
            or (type(error) is psycopg.OperationalError and error.sqlstate is None)
        )

    def send(self) -> None:
        """Send what is held, and wait for the answers."""
        held, self._held, earlier = self._held, [], sys.exception()
        try:
            self._exchange(held)
        except psycopg.Error as error:
            # After Ctrl-C a pipeline fails to end, which must not pass for a lost connection.
            if interrupt := interrupt_behind(error, earlier):
                self.close()
                raise interrupt from None
            cause: BaseException = error
            while isinstance(cause, PipelineAborted) and cause.__context__:
                cause = cause.__context__  # the error for which the rest were skipped
            raise cause from None

    def _exchange(self, statements: list[_Statement]) -> None:
        with ExitStack() as pipeline:
            if len(statements) > 1:
                pipeline.enter_context(self.pipeline())
            try:
                for each in statements:
                    each.cursor = super().cursor().execute(each.sql, each.values)
            except BaseException:
                # Or else the pipeline would wait for the rest, which may be waiting for a lock.
                self.close()
                with suppress(psycopg.Error):
                    pipeline.close()
                raise
