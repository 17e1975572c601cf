import subprocess
import sys
from importlib.resources import files

import pytest

import ascertain
from tests.formats import samples

EXAMPLES = files("ascertain") / "examples"


def test_importing_loads_nothing_heavy_and_consulting_needs_no_django():
    script = f"""
import sys, ascertain
assert not {{"django", "celery", "numba", "numpy", "pgmpy"}} & sys.modules.keys()
assert ascertain.Guide(ascertain.load({str(EXAMPLES / "car.json")!r})).rank({{}})
assert not {{"django", "celery", "pgmpy"}} & sys.modules.keys()"""
    subprocess.run([sys.executable, "-c", script], cwd=files("ascertain").parent, check=True)


def test_every_public_name_exists_and_no_other():
    assert [getattr(ascertain, name).__name__ for name in dir(ascertain)] == sorted(ascertain.__all__)
    with pytest.raises(AttributeError):
        _ = ascertain.lode


def test_a_knowledge_file_is_saved_with_its_corrections(tmp_path):
    model = ascertain.load(EXAMPLES / "agv.json")
    ascertain.save(model, tmp_path / "copy.JSON")
    assert model.knowledge.corrections
    assert ascertain.load(tmp_path / "copy.JSON").knowledge == model.knowledge


@pytest.mark.filterwarnings("ignore:.*copy")
@pytest.mark.parametrize("suffix", [".net", ".xdsl"])
@pytest.mark.parametrize("example", ["agv.json", "car.json"])
def test_translated_knowledge_survives_an_export(tmp_path, example, suffix):
    model = ascertain.load(EXAMPLES / example)
    ascertain.save(model, tmp_path / f"copy{suffix}")
    copy = ascertain.load(tmp_path / f"copy{suffix}")
    answers = {model.knowledge.causes[0].id: "yes"}
    beliefs = copy.beliefs(answers)
    assert copy.expected_utility() == pytest.approx(model.expected_utility())
    for name, belief in model.beliefs(answers).items():
        assert beliefs[name] == pytest.approx(belief, abs=1e-12)


def test_what_a_format_cannot_hold_is_a_warning(tmp_path):
    (tmp_path / "stop.dne").write_text(samples.DECISION_DNE)
    model = ascertain.load(tmp_path / "stop.dne")
    assert model.expected_utility() == pytest.approx(-0.2)
    assert any("No table is given" in warning for warning in model.warnings)
    with pytest.warns(UserWarning, match="left out: Stop, Loss|respelt"):
        ascertain.save(model, tmp_path / "stop.bif")


def test_a_failed_save_leaves_the_old_file(tmp_path):
    old = tmp_path / "model.json"
    old.write_text("old")
    model = ascertain.load(EXAMPLES / "cardiac.bif")
    with pytest.raises(ascertain.InputError, match="an imported network has neither"):
        ascertain.save(model, old)
    with pytest.raises(ascertain.InputError, match="Cannot be written: No such file"):
        ascertain.save(model, tmp_path / "missing" / "model.net")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_huge_file_is_refused(tmp_path):
    with (tmp_path / "huge.net").open("wb") as file:
        file.truncate(2**30)
    with pytest.raises(ascertain.TooLarge, match="at most 32 MB"):
        ascertain.load(tmp_path / "huge.net")
