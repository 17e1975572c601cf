"""Whether there is room to save anything."""

import errno
import shutil
import sqlite3
import time
from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.http import HttpRequest

from workspace.limits import MIN_FREE_BYTES

REMEMBERED_SECONDS = 60

_SYSTEM_CODES = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}
# SQLite reports a quota or a limit on a file's size as a failed write, and so too a log index that cannot grow.
_SQLITE_CODES = {sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE}
_POSTGRESQL_CODE = "53100"

_full_until = 0.0


def is_full() -> bool:
    return time.monotonic() < _full_until or _has_no_room()


def page_context(request: HttpRequest) -> dict[str, Callable[[], bool]]:
    return {"disk_is_full": is_full}


def _has_no_room() -> bool:
    folders = {settings.DATA_FOLDER}
    if connection.vendor == "sqlite":
        folders.add(Path(connection.settings_dict["NAME"]).parent)
    return any(shutil.disk_usage(each).free < MIN_FREE_BYTES for each in folders)


def note_failed_write() -> None:
    """A quota, or PostgreSQL's own disk, shows only when a write fails. It then counts as full for a while."""
    global _full_until
    if not _has_no_room():
        _full_until = time.monotonic() + REMEMBERED_SECONDS


def is_lack_of_space(error: BaseException | None) -> bool:
    """Whether a full disk caused this error, or any error in its chain of causes."""
    if error is None:
        return False
    return (
        getattr(error, "errno", None) in _SYSTEM_CODES
        or getattr(error, "sqlite_errorcode", None) in _SQLITE_CODES
        or getattr(error, "pgcode", None) == _POSTGRESQL_CODE
        or is_lack_of_space(error.__cause__ or error.__context__)
    )
