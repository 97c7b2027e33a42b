"""The data folder and the secret key kept in it."""

import os
import secrets
import stat
from contextlib import suppress
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured

# What Final Table keeps in the data folder.
_OURS = (
    "finaltable.sqlite3*",
    "finaltable-*.json",
    "secret-key",
    "backups",
    "demo",
    "server.lock",
    "backup.lock",
)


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
    close_to_others(home)


def close_to_others(home: Path) -> None:
    """Makes our files private, and their folder too unless it holds other things."""
    with suppress(OSError):
        everything = list(home.iterdir())
        ours = [path for path in everything if any(map(path.match, _OURS))]
        for path in ours:
            make_private(path)
        if ours == everything:
            make_private(home)


def make_private(path: Path) -> None:
    """Closes a path to other users if it can: some disks keep no permissions."""
    with suppress(OSError):
        mode = stat.S_IMODE(path.stat().st_mode)
        if mode & 0o077:
            path.chmod(mode & ~0o077)


def write_whole(path: Path, text: str) -> None:
    """Writes a file so that, after a power cut, it holds either the old text or the new."""
    draft = path.with_name(f"{path.name}.{secrets.token_hex(4)}")
    try:
        draft.touch(mode=0o600)
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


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
        "Mend that, or choose another with --home or FINALTABLE_HOME."
    )
