"""Turns any error that stops a command into a one-line message and an exit code."""

import logging
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

import claimledger
from claimledger.cli.output.terminal import warn

_FAILED_CHECK, _BAD_INPUT, _STORAGE_FAULT = 1, 2, 3
# As a shell reports a death by SIGINT, or by SIGPIPE.
_INTERRUPTED, _UNREAD = 130, 141
_EXIT_CODES = {
    claimledger.VerificationError: _FAILED_CHECK,
    claimledger.RefusedError: _FAILED_CHECK,
    claimledger.ErasureBlockedError: _FAILED_CHECK,
    claimledger.ConflictChangedError: _FAILED_CHECK,
    claimledger.StorageError: _STORAGE_FAULT,
    claimledger.ThirdPartyError: _STORAGE_FAULT,
}
_SILENCE = logging.NullHandler()


class ReportingGroup(click.Group):
    """A group of commands that reports any failure as one line and an exit code."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _reported(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        # With no handler, these print a traceback when a fault or Ctrl-C upsets their tidying up.
        for library in ("psycopg", "sqlalchemy"):
            logging.getLogger(library).addHandler(_SILENCE)
        with _reported(ctx), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: warn(f"note: {message}")
            result = super().invoke(ctx)
            sys.stdout.flush()
        return result


@contextmanager
def _reported(ctx: click.Context) -> Iterator[None]:
    try:
        yield
    except claimledger.Error as error:
        raise _exit(_EXIT_CODES.get(type(error), _BAD_INPUT), f"error: {error}") from None
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        command = (error.ctx or ctx).command_path
        is_number = isinstance(error, click.NoSuchOption) and error.option_name[1:2].isdigit()
        hint = " Put -- before arguments that start with a minus." * is_number
        message = f"error: {error.format_message()}{hint} See `{command} --help`."
        raise _exit(_BAD_INPUT, message) from None
    except KeyboardInterrupt:
        message = "Interrupted. Each write is there whole or not at all; run it again to finish."
        raise _exit(_INTERRUPTED, message) from None
    except BrokenPipeError:
        _drop_output()
        raise click.exceptions.Exit(_UNREAD) from None
    except OSError as error:
        _drop_output()
        place = error.filename or "the output"
        message = f"error: {place}: {error.strerror or error}; check the disk and try again"
        raise _exit(_STORAGE_FAULT, message) from None
    except MemoryError:
        message = "error: there is not enough memory; allow more, or do less at once"
        raise _exit(_STORAGE_FAULT, message) from None


def _exit(code: int, message: str) -> click.exceptions.Exit:
    with suppress(OSError):  # standard error may be on the disk that is full
        warn(message)
    return click.exceptions.Exit(code)


def _drop_output() -> None:
    """Flush standard output, or discard it if that fails.

    Otherwise Python would try to flush it again as it exits, and change the exit code.
    """
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
