"""The ranges of a reading as experts type them."""

import pytest

from acquisition.forms.ranges import TypedRanges
from workspace.errors import InputError

LABELS = {"no": "normal", "low": "Low", "high": "high"}


@pytest.mark.parametrize(
    ("starts", "refusal"),
    [
        ({"low": "", "no": "6", "high": "3"}, "“high” must start above “normal”."),
        ({"low": "2", "no": "", "high": "3"}, "“normal” must start above “Low”."),
    ],
)
def test_a_slip_that_would_turn_a_reading_round_is_refused(starts, refusal):
    with pytest.raises(InputError, match=refusal):
        TypedRanges(starts).ranges(LABELS, "bar")


def test_other_answers_may_lie_on_either_side_of_normal():
    ranges = TypedRanges({"no": "12", "flat": ""}).ranges({"no": "normal", "flat": "flat"}, "V")
    assert ranges == {"flat": [None, 12], "no": [12, None]}
