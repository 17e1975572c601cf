import click

from ascertain.cli.service import data_option, start_django


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="Any other than loopback needs ASCERTAIN_URL.")
@click.option("--threads", type=click.IntRange(1, 64), default=4, show_default=True, help="Requests served at once.")
@data_option
def serve(port: int, host: str, threads: int) -> None:
    """Migrate the database, load the examples once, and serve the pages and the API."""
    start_django()
    from ascertain.server import run

    run(host, port, threads, click.echo)
