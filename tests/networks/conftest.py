import pytest

from networks.model_files import read_model
from tests.consulting.samples import SWITCH, example, pump_model
from tests.fixtures.people import client_of
from tests.networks.samples import project_of


@pytest.fixture
def pump(cast):
    return project_of(cast, pump_model())


@pytest.fixture
def agv(cast):
    return project_of(cast, example("agv.json"))


@pytest.fixture
def switchboard(cast):
    return project_of(cast, read_model(SWITCH, "switchboard.bif"))


@pytest.fixture
def engineer(cast):
    return client_of(cast.engineer)
