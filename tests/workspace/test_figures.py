import pytest

from frontend.figures import percent

SHOWN = {0: "0%", 1e-12: "<0.1%", 0.004: "0.4%", 0.42: "42%", 0.996: "99.6%", 1 - 1e-12: ">99.9%", 1: "100%"}
SHOWN |= {0.00999: "1%", 0.99001: "99%"}


@pytest.mark.parametrize(("probability", "shown"), SHOWN.items())
def test_only_certainty_is_shown_as_certain(probability, shown):
    assert percent(probability) == shown
