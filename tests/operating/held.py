"""The `ascertain` command, altered so that a test can kill it in the middle of a stopping check at any speed.

Pages leave every check to a worker, which stays in it while the data folder has a file named `hold`.
"""

import time
from datetime import timedelta

from ascertain.cli import main
from ascertain.cli.service import start_django


def alter():
    from django.conf import settings

    from consultation.services import checks, states
    from workspace.services import jobs

    def held_check(monitor, **arguments):
        while (settings.DATA_FOLDER / "hold").exists() and not monitor(0.5):
            time.sleep(0.05)
        return run_check(monitor, **arguments)

    run_check = checks.run_check
    checks.run_check = held_check
    states.PAGE_CHECK_SECONDS = 0
    jobs.SILENCE = timedelta(seconds=4)
    jobs.MAX_JOB_ATTEMPTS = 1000  # a slow machine may then look dead, harmlessly


if __name__ == "__main__":
    start_django()
    alter()
    main()
