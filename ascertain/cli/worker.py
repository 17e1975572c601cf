import click

from ascertain.cli.service import data_option, start_django
from workspace.errors import InputError


@click.command()
@click.option("--queue", "queues", type=click.Choice(["checks", "long"]), multiple=True, help="[default: both]")
@click.option("--processes", type=click.IntRange(1, 256), default=2, show_default=True, help="Jobs done at once.")
@click.option("--ping", is_flag=True, help="Only check that Redis and the database answer.")
@data_option
def worker(queues: tuple[str, ...], processes: int, ping: bool) -> None:
    """Do background jobs from Redis: stopping checks, and long jobs such as simulations."""
    start_django()
    from django.conf import settings

    from ascertain.celery import app

    if not settings.REDIS_URL:
        raise InputError("A separate worker needs REDIS_URL. Without it, `ascertain serve` does the jobs itself.")
    if ping:
        return _ping()
    from consultation.control.kernel_warm_up import warm_up

    warm_up()  # before the processes are forked, so that they share the kernels
    app.conf.imports = ["ascertain.worker_process"]
    options = [f"--queues={','.join(queues or ['checks', 'long'])}", f"--concurrency={processes}"]
    app.worker_main(["--quiet", "worker", *options, "--without-gossip", "--without-mingle", "--without-heartbeat"])


def _ping() -> None:
    from django.db import connection
    from kombu.exceptions import OperationalError

    from ascertain.celery import app
    from ascertain.database import explaining_database_errors

    with explaining_database_errors():
        connection.ensure_connection()
    try:
        app.connection_for_read().ensure_connection(max_retries=0)
    except OperationalError as error:
        raise InputError(f"Redis cannot be reached. Check REDIS_URL.\n{error}") from None
