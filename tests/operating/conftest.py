import pytest

from tests.servers import team_servers


@pytest.fixture(scope="module")
def servers():
    with team_servers() as pair:
        yield pair
