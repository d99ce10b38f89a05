"""Prints what third parties say of a checkpoint."""

from typing import Protocol

from claimledger.cli.output.terminal import say


class Attested(Protocol):
    """A result that rests on a checkpoint."""

    @property
    def existed_by(self) -> str | None: ...
    @property
    def authority(self) -> str | None: ...
    @property
    def witnesses(self) -> tuple[str, ...]: ...
    @property
    def unchecked(self) -> tuple[str, ...]: ...


def print_attestations(result: Attested) -> None:
    if result.existed_by:
        say(f"It existed by {result.existed_by}.", "green")
    if result.authority:
        say(f"Timestamped by {result.authority}.")
    if result.witnesses:
        say(f"Cosigned by {', '.join(result.witnesses)}.")
    for each in result.unchecked:
        say(f"Not checked: {each}.", "yellow")
