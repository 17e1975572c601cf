"""What the operator can set, read from the environment. Needs no Django, so commands can use it before start-up."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def data_folder() -> Path:
    folder = Path(os.environ.get("ASCERTAIN_DATA", "ascertain-data")).resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def stored_secret(folder: Path) -> str:
    """The folder's secret key, made on first use. Linking is atomic, so processes that start together agree."""
    path = folder / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            path.hardlink_to(draft.name)
    return path.read_text()
