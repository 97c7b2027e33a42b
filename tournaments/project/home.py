"""The data folder and the secret key kept in it."""

import os
import secrets
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured


def data_folder(*, demo: bool) -> Path:
    chosen = os.environ.get("FINALTABLE_HOME")
    home = Path(chosen) if chosen else platformdirs.user_data_path("finaltable", appauthor=False)
    home = Path(os.path.expanduser(home)).absolute()
    return home / "demo" if demo else home


def prepare(home: Path) -> None:
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Not tempfile, which on Windows tries without end in a folder that it may not write to.
        probe = home / f"probe-{secrets.token_hex(8)}"
        probe.touch()
        probe.unlink()
    except OSError as error:
        raise _unusable(home, error) from error


def secret_key(home: Path) -> str:
    path = home / "secret-key"
    try:
        # An empty file is what a power cut or a full disk leaves behind.
        if not path.exists() or not path.stat().st_size:
            prepare(home)
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50), "ascii")
        return path.read_text("latin-1")
    except OSError as error:
        raise _unusable(home, error) from error


def _unusable(home: Path, error: OSError) -> ImproperlyConfigured:
    cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
    return ImproperlyConfigured(
        f"The data folder {home} cannot be written to ({cause}). "
        "Mend that, or set FINALTABLE_HOME to another folder."
    )
