from pathlib import Path

import click

from ascertain.cli.service import data_option, start_django


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@data_option
def backup(file: Path) -> None:
    """Write everything, photos and history included, to a new FILE. The server may keep running."""
    if file.exists() or not file.parent.is_dir():
        raise click.BadParameter("Name a new file in an existing folder.", param_hint="FILE")
    start_django()
    from ascertain.backups import write_backup

    try:
        click.echo(f"Wrote {write_backup(file):,} rows to {file}.")
    except OSError as error:
        raise click.ClickException(f"{file} was not written: {error.strerror}.") from None
