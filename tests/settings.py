import os
import tempfile

# A worker process started by a test inherits the folder. Kernels are kept beside the source, or each run compiles them.
if "ASCERTAIN_TEST_DATA" not in os.environ:
    _scratch = tempfile.TemporaryDirectory(prefix="ascertain-test-", ignore_cleanup_errors=True)
    os.environ["ASCERTAIN_TEST_DATA"] = _scratch.name
os.environ["ASCERTAIN_DATA"] = os.environ["ASCERTAIN_TEST_DATA"]
os.environ.setdefault("NUMBA_CACHE_DIR", "")
os.environ["ASCERTAIN_SENTENCE_MODEL"] = "none"  # or tests would depend on a download
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"  # Playwright keeps an event loop in the tests' thread

from ascertain.settings import *  # noqa: F403
from ascertain.settings import DATA_FOLDER, DATABASES

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # or each new test client would list every static file
DATABASES["default"]["CONN_MAX_AGE"] = 0
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["TEST"] = {"NAME": DATA_FOLDER / "test.sqlite3"}  # a file, so that threads share it
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"  # it need not outlive a power cut
