"""Puts a release's data in the test database."""

import gzip
from pathlib import Path

from django.core.management import call_command

_upgraded = {}


def restore_release(release, folder):
    """Migrating takes seconds, so later tests get a backup of what the first restore gave."""
    backup = folder / f"{release}.sqlite3"
    if release in _upgraded:
        backup.write_bytes(_upgraded[release])
        call_command("restore", backup)
        return
    backup.write_bytes(gzip.decompress(Path(__file__).with_name(f"{backup.name}.gz").read_bytes()))
    call_command("restore", backup)
    call_command("backup", folder / "upgraded.sqlite3")
    _upgraded[release] = (folder / "upgraded.sqlite3").read_bytes()
