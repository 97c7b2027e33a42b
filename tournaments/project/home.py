"""The data folder and the secret key kept in it."""

import os
import secrets
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    chosen = os.environ.get("FINALTABLE_HOME")
    home = Path(chosen) if chosen else platformdirs.user_data_path("finaltable", appauthor=False)
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def secret_key(home: Path) -> str:
    path = home / "secret-key"
    if not path.exists():
        path.touch(mode=0o600)
        path.write_text(secrets.token_urlsafe(50))
    return path.read_text()
