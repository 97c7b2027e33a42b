"""Putting the public site's files into a zip or a folder."""

import os
import time
import zipfile
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path

from tournaments.rules.errors import RuleError

# Lists the files that were written, one name a line. Only those are ever replaced or removed.
LIST_OF_FILES = ".finaltable-site"
_UNFINISHED = ".finaltable-site-unfinished"


def as_zip(files: Mapping[str, bytes]) -> bytes:
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in {**files, LIST_OF_FILES: _listing(set(files))}.items():
            entry = zipfile.ZipInfo(name, date_time=time.localtime()[:6])
            # Once unpacked, a web server that runs as another user must be able to read it.
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def write_folder(folder: Path, files: Mapping[str, bytes]) -> int:
    """Returns how many files of an earlier run were removed, as they are no longer public."""
    if folder.exists() and not folder.is_dir():
        raise RuleError("not_a_folder", f"{folder} is a file. Name a folder for the site.")
    folder.mkdir(parents=True, exist_ok=True)
    present = set(os.listdir(folder))
    ours: set[str] = set()
    if LIST_OF_FILES in present:
        # A name counts only if it is in the folder, so the list cannot reach outside it.
        ours = present & set((folder / LIST_OF_FILES).read_text("ascii", "replace").splitlines())
    # This asks the file system, on which Index.html may be the same file as index.html.
    if in_the_way := sorted(n for n in files.keys() - ours if os.path.lexists(folder / n)):
        raise RuleError(
            "not_ours",
            f"{folder} has its own {in_the_way[0]}, which the site would replace, so nothing was "
            "written. Move that file, or name another folder.",
        )
    # The list is written first, so that after a run is stopped halfway the next one can tidy up.
    _replace(folder / LIST_OF_FILES, _listing(ours | files.keys()))
    stale = ours - files.keys()
    for name in stale:
        (folder / name).unlink()
    for name, content in files.items():
        _replace(folder / name, content)
    _replace(folder / LIST_OF_FILES, _listing(set(files)))
    return len(stale)


def _listing(names: set[str]) -> bytes:
    return "".join(f"{name}\n" for name in sorted(names)).encode()


def _replace(path: Path, content: bytes) -> None:
    """In one step, so that a web server never sends half a page."""
    unfinished = path.with_name(_UNFINISHED)
    unfinished.write_bytes(content)
    unfinished.replace(path)
