"""A desktop icon that runs a command, in each system's own form."""

import re
import shlex
import subprocess
from pathlib import Path

from PIL import Image, ImageDraw

NAME = "Final Table"


def make_shortcut(desktop: Path, command: list[str], home: Path, platform: str) -> Path:
    """Makes the desktop icon. Its picture is kept in `home`, which outlasts an upgrade."""
    if platform == "win32":
        return _windows(desktop / f"{NAME}.lnk", command, _picture(home / "icon.ico"))
    if platform == "darwin":
        path, text = desktop / f"{NAME}.command", f"#!/bin/sh\nexec {shlex.join(command)}\n"
    else:
        path = desktop / "finaltable.desktop"
        text = (
            f"[Desktop Entry]\nType=Application\nName={NAME}\nTerminal=true\n"
            f"Exec={' '.join(map(_quoted, command))}\nIcon={_picture(home / 'icon.png')}\n"
        )
    path.write_text(text, "utf-8")
    path.chmod(0o755)
    return path


def _quoted(argument: str) -> str:
    """Quotes by the Desktop Entry Specification, which escapes a backslash twice over."""
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", argument)
    return '"' + escaped.replace("\\", "\\\\").replace("%", "%%") + '"'


def _windows(path: Path, command: list[str], icon: Path) -> Path:
    import pythoncom
    from win32com.shell import shell

    link = pythoncom.CoCreateInstance(
        shell.CLSID_ShellLink, None, pythoncom.CLSCTX_INPROC_SERVER, shell.IID_IShellLink
    )
    link.SetPath(command[0])
    link.SetArguments(subprocess.list2cmdline(command[1:]))
    link.SetWorkingDirectory(str(icon.parent))
    link.SetIconLocation(str(icon), 0)
    link.QueryInterface(pythoncom.IID_IPersistFile).Save(str(path), 0)
    return path


def _picture(path: Path) -> Path:
    """Draws the icon, a poker chip."""
    picture = Image.new("RGBA", (1024, 1024))
    draw = ImageDraw.Draw(picture)
    draw.ellipse((16, 16, 1008, 1008), "#0e6b4a")
    for start in range(0, 360, 45):
        draw.arc((16, 16, 1008, 1008), start - 11, start + 11, "#f1f5f1", 150)
    draw.ellipse((270, 270, 754, 754), "#e3bd5f")
    picture.resize((256, 256), Image.Resampling.LANCZOS).save(path)
    return path
