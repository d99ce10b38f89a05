"""The command that sets up a shell's completion."""

import click
from click.shell_completion import get_completion_class

_SHELLS = ("bash", "zsh", "fish")
_EPILOG = """\b
Examples:
  claimledger completion bash >> ~/.bashrc
  claimledger completion zsh >> ~/.zshrc
  claimledger completion fish > ~/.config/fish/completions/claimledger.fish"""


@click.command(epilog=_EPILOG)
@click.argument("shell", type=click.Choice(_SHELLS))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that completes commands and flags."""
    completer = get_completion_class(shell)
    assert completer is not None
    root = ctx.find_root().command
    click.echo(completer(root, {}, "claimledger", "_CLAIMLEDGER_COMPLETE").source())
