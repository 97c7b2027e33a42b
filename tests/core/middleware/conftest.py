import pytest

from tests.core.middleware import probe_urls


@pytest.fixture
def door(settings):
    """Switches to the probe routes. Setting door["open"] to False makes them refuse."""
    settings.ROOT_URLCONF = probe_urls.__name__
    yield probe_urls.door
    probe_urls.door["open"] = True
