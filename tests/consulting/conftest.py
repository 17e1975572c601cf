import pytest

from networks.model_files import read_model
from tests.consulting.driving import Session
from tests.consulting.samples import SWITCH, example, published, pump_model


@pytest.fixture(autouse=True)
def patient_pages(monkeypatch):
    """However busy the machine, these small checks end within the page."""
    monkeypatch.setattr("consultation.services.states.PAGE_CHECK_SECONDS", 120)


@pytest.fixture
def hurried_pages(patient_pages, monkeypatch):
    """Every check is left to a worker."""
    monkeypatch.setattr("consultation.services.states.PAGE_CHECK_SECONDS", 0)


@pytest.fixture
def pump(cast):
    return published(cast, pump_model())


@pytest.fixture
def undoubting(cast):
    """A consultation whose beliefs are the network's own."""
    return Session.start(cast.end_user, published(cast, pump_model(), doubt=0))


@pytest.fixture
def car(cast):
    return published(cast, example("car.json"))


@pytest.fixture
def chiller(cast):
    return published(cast, example("chiller.json"))


@pytest.fixture
def cardiac(cast):
    return published(cast, example("cardiac.bif"), hypothesis=["M", "true"], threshold=0.8, utility="linear")


@pytest.fixture
def switchboard(cast):
    return published(cast, read_model(SWITCH, "switchboard.bif"), hypothesis=["power", "on"])


@pytest.fixture
def session(cast, pump):
    return Session.start(cast.end_user, pump)


@pytest.fixture
def begin(open_page, cast):
    """Starts a consultation on a phone."""

    def begin(project, **options):
        page = open_page(cast.end_user, phone=True, **options)
        page.get_by_role("button", name=f"Start a consultation: {project.name}").click()
        page.locator("#consultation h1").wait_for()
        page.wait_for_load_state()
        return page

    return begin
