"""The `ascertain` command. Each subcommand's module is imported only when it is asked for."""

from importlib import import_module
from typing import Any

import click

from workspace.errors import AscertainError

COMMANDS = ["serve", "consult", "convert", "check", "learn", "evaluate", "worker", "backup", "restore", "manage"]


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"ascertain.cli.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except AscertainError as error:
            raise click.ClickException(str(error)) from None


@click.group("ascertain", cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ascertain")
def main() -> None:
    """Guided diagnosis from what experts know. Exits with 0 on success, 1 on bad input and 2 on bad usage."""
