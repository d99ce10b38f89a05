"""The flags for signing a checkpoint and for checking one, which several commands share."""

import functools
import shlex
from base64 import b64decode
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

import claimledger
from claimledger.cli import options
from claimledger.cli.output.terminal import warn

_Command = Callable[..., Any]
_SIGNATURE_BYTES = 64
_SIGNING_SECONDS = 60
_LONGEST_FILE = 1_000_000

sign_with = click.option(
    "--sign-with", metavar="COMMAND", help="Sign by a command; --key is then the public key."
)
_authority = click.option(
    "--authority", metavar="FILE", help="The timestamp authority's certificate, or its root's."
)
_witness_keys = click.option(
    "--witness-key",
    "witness_keys",
    metavar="PUBLIC",
    multiple=True,
    help="A witness's key, or a file of them. Repeat it for more.",
)
_quorum = click.option(
    "--quorum", type=int, metavar="K", help="How many witnesses must cosign. Default: all."
)


def bytes_of(path: str) -> bytes:
    try:
        with Path(path).open("rb") as file:
            return file.read(_LONGEST_FILE)
    except OSError as error:
        raise claimledger.InputError(f"{path}: {error.strerror}; check the path") from None


def key_of(given: str, command: str | None) -> tuple[Any, str | None]:
    """The `key` and the `public_key` that --key and --sign-with stand for."""
    if command is None:
        return given, None
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise click.UsageError(f"The signing command cannot be read: {error}.") from None
    if not words:
        raise click.UsageError("The signing command is empty.")
    return functools.partial(_signature_by, words), options.public_key(given)


def _signature_by(command: Sequence[str], message: bytes) -> bytes:
    """What a command prints when it is given the message: a signature, as bytes or in base64."""
    import subprocess
    import tempfile

    # A file and not a pipe, for the tools that ask the size of /dev/stdin.
    with tempfile.NamedTemporaryFile() as file:
        file.write(message)
        file.seek(0)
        try:
            how: Any = {"stdin": file, "stdout": subprocess.PIPE, "timeout": _SIGNING_SECONDS}
            printed: bytes = subprocess.run(command, check=True, **how).stdout
            return printed if len(printed) == _SIGNATURE_BYTES else b64decode(printed)
        except subprocess.TimeoutExpired:
            cause = f"had not ended after {_SIGNING_SECONDS} s"
        except subprocess.CalledProcessError as error:
            cause = f"ended with status {error.returncode}"
        except OSError as error:
            cause = f"cannot be run ({error.strerror})"
        except ValueError:
            cause = "printed neither 64 bytes nor base64"
    raise claimledger.ThirdPartyError(f"the signing command {command[0]} {cause}; try it by hand")


def _taken(given: dict[str, Any], names: str) -> dict[str, Any]:
    """Remove these flags from a command's arguments, and return those given, with files read."""
    taken = {name: it for name in names.split() if (it := given.pop(name)) not in (None, ())}
    if "authority" in taken:
        taken["authority"] = bytes_of(taken["authority"])
    if "witness_keys" in taken:
        texts = map(options.public_key, taken["witness_keys"])
        # A file with no key is passed on to be refused, or it would ask for no witness at all.
        taken["witness_keys"] = [key for text in texts for key in text.split() or [text]]
    return taken


def _signing_flags(command: _Command, *, required: bool) -> _Command:
    @click.option(
        "--key", metavar="FILE", required=required, help="The private signing key's file."
    )
    @sign_with
    @click.option("--timestamp", metavar="URL", help="Have this RFC 3161 authority date it.")
    @_authority
    @click.option(
        "--witness", "witnesses", metavar="URL", multiple=True, help="Have this witness cosign it."
    )
    @_witness_keys
    @_quorum
    @click.option(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help="For the authority and the witnesses. Default: 10.",
    )
    @functools.wraps(command)
    def run(*arguments: Any, key: str | None, sign_with: str | None, **rest: Any) -> None:
        signing = _taken(rest, "timestamp authority witnesses witness_keys quorum timeout")
        if key is not None:
            signing["key"], signing["public_key"] = key_of(key, sign_with)
        elif signing or sign_with is not None:
            raise click.UsageError("Signing needs a --key.")
        command(*arguments, signing=signing, **rest)
        if "timestamp" in signing and "authority" not in signing:
            warn("note: without --authority, whose timestamp it is was not checked.")
        if "witnesses" in signing and "witness_keys" not in signing:
            warn("note: without --witness-key, the cosignatures were not checked.")

    return run


# Each decorates a command, and passes it `signing`: the `key` and the options to sign with.
signing_flags = functools.partial(_signing_flags, required=True)
optional_signing_flags = functools.partial(_signing_flags, required=False)


def checking_flags(command: _Command) -> _Command:
    """Decorate a command: add what a checkpoint can be asked to have, and pass it as `checking`."""

    @_authority
    @_witness_keys
    @_quorum
    @click.option("--existed-by", metavar="TIME", help="Fail unless they say it existed by then.")
    @click.option("--origin", metavar="ORIGIN", help="Fail unless it is of the log with this name.")
    @functools.wraps(command)
    def run(*arguments: Any, **rest: Any) -> None:
        checking = _taken(rest, "authority witness_keys quorum existed_by origin")
        command(*arguments, checking=checking, **rest)

    return run
