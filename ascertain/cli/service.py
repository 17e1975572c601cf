"""What the commands that need the database share."""

import logging
import os
from pathlib import Path

import click

from workspace.errors import InputError


def _set_data_folder(context: click.Context, option: click.Parameter, folder: Path | None) -> None:
    if folder:
        os.environ["ASCERTAIN_DATA"] = str(folder)


data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    callback=_set_data_folder,
    expose_value=False,
    help="The data folder.  [default: $ASCERTAIN_DATA, or ./ascertain-data]",
)


def start_django() -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "ascertain.settings"
    logging.captureWarnings(True)
    try:
        django.setup()
    except OSError as error:
        raise InputError(f"The data folder cannot be used. Choose another with --data.\n{error}") from None
