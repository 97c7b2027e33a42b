import pytest

from tests.series.weekly import TODAY


@pytest.fixture(autouse=True)
def first_of_march(time_machine):
    time_machine.move_to(TODAY)
