import pytest

from tests.project import killing


def test_a_killed_server_loses_nothing_confirmed_and_leaves_nothing_half_done(installation):
    outcome = killing.run(installation, kills=3, seed=1)
    assert outcome.confirmed == killing.stored(installation)
    assert outcome.confirmed.total() >= 27

    # The control: the check does notice a part of an action that is missing.
    installation.sql("DELETE FROM tournaments_auditline WHERE kind = 'sell'")
    with pytest.raises(killing.Broken, match="half done"):
        killing.stored(installation)
