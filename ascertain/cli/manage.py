import click

from ascertain.cli.service import data_option, start_django


@click.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@data_option
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(arguments: tuple[str, ...]) -> None:
    """Run one of Django's own commands, such as `migrate` or `changepassword EMAIL`."""
    from django.core.management import execute_from_command_line

    start_django()
    execute_from_command_line(["ascertain manage", *arguments])
