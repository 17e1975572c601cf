from pathlib import Path

import click

from ascertain.cli.service import data_option, start_django
from ascertain.environment import data_folder, keep_files_private


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_option
def restore(file: Path) -> None:
    """Bring a backup back, into a new data folder or an empty PostgreSQL database."""
    start_django()
    from ascertain.backups import restore_backup

    keep_files_private(data_folder())
    click.echo(f"Restored {restore_backup(file):,} rows.")
