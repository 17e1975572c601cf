import click

from ascertain.cli.service import data_option, start_django
from workspace.errors import InputError


@click.command()
@click.option("--queue", "queues", type=click.Choice(["checks", "long"]), multiple=True, help="[default: both]")
@click.option("--processes", type=click.IntRange(1, 256), default=2, show_default=True, help="Jobs done at once.")
@data_option
def worker(queues: tuple[str, ...], processes: int) -> None:
    """Do background jobs from Redis: stopping checks, and long jobs such as simulations."""
    start_django()
    from django.conf import settings

    from ascertain.celery import app

    if not settings.REDIS_URL:
        raise InputError("A separate worker needs REDIS_URL. Without it, `ascertain serve` does the jobs itself.")
    options = [f"--queues={','.join(queues or ['checks', 'long'])}", f"--concurrency={processes}"]
    app.worker_main(["--quiet", "worker", *options, "--without-gossip", "--without-mingle", "--without-heartbeat"])
