import pytest

from tests.api.calling import Caller
from tests.consulting.conftest import cardiac, hurried_pages, patient_pages, pump, switchboard

__all__ = ["cardiac", "hurried_pages", "patient_pages", "pump", "switchboard"]


@pytest.fixture
def owner(cast, pump):
    return Caller(cast.owner, pump)


@pytest.fixture
def engineer(cast, pump):
    return Caller(cast.engineer, pump)


@pytest.fixture
def expert(cast, pump):
    return Caller(cast.expert, pump)


@pytest.fixture
def vehicle(cast, pump):
    return Caller(cast.end_user, pump)
