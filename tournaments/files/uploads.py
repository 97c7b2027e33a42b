"""An uploaded file between its preview and its import.

On disk, so that every server process sees it, and so that progress can be written while the import
holds the database's lock.
"""

import json
import secrets
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

KEPT_SECONDS = 3600


@dataclass(frozen=True)
class Upload:
    folder: Path
    kind: str
    name: str  # empty for pasted text
    user_id: int | None
    event_id: int | None

    @property
    def token(self) -> str:
        return self.folder.name

    def content(self) -> bytes:
        return (self.folder / "content").read_bytes()

    def report(self, step: str, done: int, total: int) -> None:
        if done % 50 == 0:
            with suppress(OSError):  # progress is never worth failing an import for
                (self.folder / "progress").write_text(json.dumps([step, done, total]))

    def progress(self) -> dict[str, str | int]:
        with suppress(OSError, ValueError):  # not begun, or caught half written
            values = json.loads((self.folder / "progress").read_text())
            return dict(zip(("step", "done", "total"), values, strict=True))
        return {}

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def keep(
    home: Path, content: bytes, *, kind: str, name: str, user_id: int | None, event_id: int | None
) -> Upload:
    sweep(home)
    folder = home / "imports" / secrets.token_hex(16)
    folder.mkdir(mode=0o700, parents=True)
    (folder / "content").write_bytes(content)
    (folder / "about").write_text(json.dumps([kind, name, user_id, event_id]))
    return Upload(folder, kind, name, user_id, event_id)


def find(home: Path, token: str, user_id: int | None) -> Upload | None:
    sweep(home)
    if token.isalnum():
        with suppress(OSError, ValueError):
            folder = home / "imports" / token
            upload = Upload(folder, *json.loads((folder / "about").read_text()))
            return upload if upload.user_id == user_id else None
    return None


def sweep(home: Path) -> None:
    """Lists hold people's addresses, so one that was never imported is not kept for long."""
    for folder in (home / "imports").glob("*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > KEPT_SECONDS:
                shutil.rmtree(folder)
