"""The rebuy and add-on columns of a release become rows of the price list."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.core.management import call_command

from tests.factories import undo_last
from tournaments.models import AuditLine, Price, Tournament
from tournaments.services.backups import backup_file

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_backups_yet")]
COLUMNS = {
    "rebuy_price": 30_00,
    "rebuy_chips": 5_000,
    "rebuy_charity": 10_00,
    "rebuy_staff": 1_00,
    "rebuy_sizes": [{"price": 50_00, "chips": 9_000}, {"price": 10_00, "chips": 1_500}],
    "addon_price": 0,
    "addon_chips": 2_000,
    "addon_charity": 0,
    "addon_staff": 0,
    "addon_sizes": [{"price": 7_00, "chips": 4_000}],
    "dealer_addon_price": 5_00,
    "dealer_addon_chips": 0,
}


def test_a_backup_keeps_every_price_and_its_changes_of_settings_still_undo(tmp_path):
    backup = tmp_path / "1.1.0.sqlite3"
    backup.write_bytes(gzip.decompress(Path(__file__).with_name(f"{backup.name}.gz").read_bytes()))
    with closing(sqlite3.connect(backup)) as old, old:
        for name, value in COLUMNS.items():
            query = f"UPDATE tournaments_tournament SET {name} = ? WHERE id = 2"
            old.execute(query, [json.dumps(value) if name.endswith("sizes") else value])
    backup_file._seal(backup)  # Or the changed copy would count as damaged.
    call_command("restore", backup)

    event = Tournament.objects.get(pk=2)
    assert {name: getattr(event, name) for name in COLUMNS} == COLUMNS
    assert list(Price.objects.values_list("tournament", "kind", "price", "charity", "staff")) == [
        (2, "rebuy", 30_00, 10_00, 1_00),
        (2, "rebuy", 50_00, 16_66, 1_66),
        (2, "rebuy", 10_00, 3_33, 33),
        (2, "addon", 0, 0, 0),
        (2, "addon", 7_00, 0, 0),
        (2, "dealer_addon", 5_00, 0, 5_00),
    ]
    assert list(Tournament.objects.filter(has_prices=True)) == [event]

    # The line that both releases stored for a change of these settings.
    before = {"rebuy_price": 20_00, "rebuy_sizes": [], "dealer_addon_price": 0}
    stored = {"before": before, "after": {name: COLUMNS[name] for name in before}}
    AuditLine.objects.create(tournament=event, kind="settings", summary="Changed", undo=stored)
    undo_last(event)
    assert {name: getattr(event, name) for name in COLUMNS} == COLUMNS | before
