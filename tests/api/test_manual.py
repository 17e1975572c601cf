import re
from pathlib import Path

import pytest

from tests.api.calling import token_for
from tests.consulting.samples import example, published

MANUAL = Path(__file__).parents[2] / "docs" / "api.md"


@pytest.mark.usefixtures("transactional_db")
def test_the_examples_run(cast, live_server, monkeypatch):
    """They are marked `py`, since the `python` blocks of the manual are run without a server."""
    monkeypatch.setattr("consultation.services.states.PAGE_CHECK_SECONDS", 0.002)
    monkeypatch.setenv("ASCERTAIN_URL", live_server.url)
    monkeypatch.setenv("ASCERTAIN_TOKEN", token_for(cast.engineer, published(cast, example("car.json"))))
    names = {}
    for block in re.findall(r"```py\n(.*?)```", MANUAL.read_text(), re.DOTALL):
        exec(block, names)
    assert names["advice"]["diagnoses"]
    assert names["guide"]["number"] == 2
