import pytest

from workspace.models import Change, Role
from workspace.services.changes import changing
from workspace.text import shortened


@pytest.mark.parametrize(
    ("text", "expected"),
    [("seal", "seal"), ("seals", "sea…"), ("ปั๊มน้ำ", "ปั๊…"), ("มน้ำมัน", "มน้…"), ("กขน้ำ", "กข…")],
)
def test_text_is_cut_to_so_many_code_points_and_never_inside_a_letter(text, expected):
    assert shortened(text, 4) == expected


@pytest.mark.parametrize("word", ["पम्प ", "ปั๊มน้ำ"])
def test_a_long_summary_with_combining_marks_fits_its_column(cast, bare_project, word):
    with changing(cast.owner, bare_project, Role.OWNER) as batch:
        batch.summary = word * 100
        batch.update(batch.project, name="Pump")
    summary = Change.objects.get(project=bare_project, revision=batch.revision).summary
    assert summary.startswith(word * 10) and len(summary) <= Change._meta.get_field("summary").max_length
