import pytest


@pytest.fixture(autouse=True)
def home(settings, tmp_path):
    settings.FINALTABLE_HOME = tmp_path
    return tmp_path
