import os
import shutil

import pytest

from tests.operations import probe_urls
from tests.operations.installation import Installation, empty_database
from tournaments.services import backups


@pytest.fixture
def door(settings):
    """Switches to the probe routes. Setting door["open"] to False makes them refuse."""
    settings.ROOT_URLCONF = probe_urls.__name__
    yield probe_urls.door
    probe_urls.door["open"] = True


@pytest.fixture
def installation(tmp_path):
    """Never started yet, on the kind of database that the tests are run on."""
    with empty_database(os.environ.get("DATABASE_URL")) as url:
        yield Installation(tmp_path / "first", url)


@pytest.fixture
def no_backups_yet():
    shutil.rmtree(backups.folder(), ignore_errors=True)
