"""`roundtable completion`."""

import click
from click.shell_completion import get_completion_class

from roundtable.cli.terminal import write


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands in a shell.

    \b
      ~/.bashrc                   eval "$(roundtable completion bash)"
      ~/.zshrc, after compinit    eval "$(roundtable completion zsh)"
      ~/.config/fish/config.fish  roundtable completion fish | source
    """
    completer = get_completion_class(shell)
    assert completer
    write(completer(context.find_root().command, {}, "roundtable", "_ROUNDTABLE_COMPLETE").source())
