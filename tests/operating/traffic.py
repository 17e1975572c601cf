"""People who go on editing and answering whatever happens, and remember what the server acknowledged."""

import threading
from http.client import HTTPException
from uuid import UUID, uuid4

from benchmarks.client import Refused
from tests.operating.installations import CARDIAC, add_cause, another_tab, answer, start_consultation
from tests.servers import wait_until

ANSWERS = [{"S": "true"}, {"S": "false"}, {"F": "true"}]


class Traffic:
    def __init__(self, browser, server):
        self.causes = []
        self.answers = []
        self.failures = []
        self._ended = threading.Event()
        self._threads = [
            threading.Thread(target=self._repeat, args=(work, another_tab(browser, server)))
            for work in (self._edit, self._consult)
        ]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        self.goes_on()
        return self

    def __exit__(self, *error):
        self._ended.set()
        for thread in self._threads:
            thread.join()

    def goes_on(self):
        """Wait until more edits and more answers have been acknowledged."""
        causes = len(self.causes)
        answers = len(self.answers)
        wait_until(lambda: len(self.causes) > causes + 3 and len(self.answers) > answers + 3)

    def statuses(self):
        return {failure.status for failure in self.failures if isinstance(failure, Refused)}

    def assert_kept_in(self, installation, causes=None, answers=None):
        """All that was acknowledged, or the first so many, is there once, and edits have their history."""
        names = [name for (name,) in installation.query("SELECT name FROM acquisition_cause")]
        history = " ".join(summary for (summary,) in installation.query("SELECT summary FROM workspace_change"))
        assert all(names.count(name) == 1 and name in history for name in self.causes[:causes])
        assert all(name in history for name in names if name.startswith("Fault "))
        events = installation.query(
            "SELECT token, number, step_data, step FROM consultation_loggedstep"
            " JOIN consultation_consultation c ON c.id = consultation_id"
        )
        kept = {(UUID(token), number): text for token, number, text, step in events if number <= step}
        assert len(kept) == len(events)
        for token, number, given in self.answers[:answers]:
            assert all(f'"{name}":"{state}"' in kept[token, number].replace(" ", "") for name, state in given.items())

    def _repeat(self, work, browser):
        while not self._ended.wait(0.05):
            try:
                work(browser)
            except (OSError, HTTPException) as failure:
                self.failures.append(failure)

    def _edit(self, browser):
        name = f"Fault {uuid4().hex}"
        add_cause(browser, name)
        self.causes.append(name)

    def _consult(self, browser):
        address = start_consultation(browser, CARDIAC)
        for step, given in enumerate(ANSWERS):
            answer(browser, address, step, **given)
            self.answers.append((UUID(address.split("/")[-2]), step + 1, given))
            browser.read(f"{address}check/?step={step + 1}")
