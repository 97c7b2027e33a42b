"""The real settings, with a throwaway data folder and quick passwords."""

import atexit
import os
import shutil
import tempfile

for name in ("FINALTABLE_URL", "FINALTABLE_DEMO"):
    os.environ.pop(name, None)
os.environ["FINALTABLE_HOME"] = tempfile.mkdtemp(prefix="finaltable-tests-")
atexit.register(shutil.rmtree, os.environ["FINALTABLE_HOME"], ignore_errors=True)

from tournaments.project.settings import *  # noqa: E402, F403
from tournaments.project.settings import DATABASES, FINALTABLE_HOME  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise every test client scans all static files when it starts.
WHITENOISE_AUTOREFRESH = True

DATABASES["default"]["CONN_MAX_AGE"] = 0
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, not memory, so that threads and the live server lock as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": FINALTABLE_HOME / "test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
