import shutil
import subprocess
import sys

from tests.operating.installations import ROOT


def test_an_environment_that_was_left_without_pip_is_made_again(tmp_path):
    """That is what `venv` leaves on Debian while python3-venv is missing."""
    shutil.copy(ROOT / "Makefile", tmp_path)
    for name in ("requirements.txt", "pyproject.toml"):
        (tmp_path / name).touch()
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", ".venv"], cwd=tmp_path, check=True)
    assert "-m venv" in subprocess.check_output(["make", "--dry-run", "run"], cwd=tmp_path, text=True)
    (tmp_path / ".venv/bin/pip").touch()
    assert "-m venv" not in subprocess.check_output(["make", "--dry-run", "run"], cwd=tmp_path, text=True)
