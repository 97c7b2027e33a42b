"""Bytes to text."""

from typing import NamedTuple

import chardet

from tournaments.rules.errors import invalid
from tournaments.rules.parsing import quoted

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp949": "Korean (Windows-949)",
    "gbk": "Simplified Chinese (GBK)",
    "cp932": "Japanese (Shift JIS)",
    "cp950": "Traditional Chinese (Big5)",
    "cp874": "Thai (Windows-874)",
    "mac-roman": "Western European (Macintosh)",
    "cp850": "Western European (MS-DOS)",
}
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_LANGUAGES = {
    "cp1250": "pl cs sk hu ro hr sl bs sr_Latn",
    "cp1254": "tr",
    "cp1257": "lt lv et",
    "cp1251": "ru uk bg be sr mk",
    "cp1253": "el",
    "cp1255": "he",
    "cp1256": "ar",
    "cp949": "ko",
    "cp950": "zh_Hant zh_TW zh_HK zh_MO",
    "gbk": "zh",
    "cp932": "ja",
    "cp874": "th",
}


class Decoded(NamedTuple):
    text: str
    encoding: str
    warning: str = ""


def decode(content: bytes, encoding: str = "", locale: str = "") -> Decoded:
    if encoding:
        try:
            return Decoded(content.decode(encoding), encoding)
        except UnicodeDecodeError as error:
            row, name = content.count(b"\n", 0, error.start) + 1, ENCODINGS.get(encoding, encoding)
            cause = f"Row {row} is not {name}. Choose another encoding."
        except (LookupError, ValueError):
            cause = f"{quoted(encoding)} is not an encoding. Try utf-8 or cp1252."
        raise invalid("encoding", cause)
    # Only the venue's code page: among all of them, a short list is too little to go on.
    page = _code_page(locale)
    found = chardet.detect(
        content, include_encodings=[*_UNICODE, page], max_bytes=len(content) + 1, compat_names=False
    )["encoding"]
    if found in (*_UNICODE, None):
        encoding = found if found and found not in ("ascii", "utf-8-sig") else "utf-8"
        return Decoded(content.decode(encoding, "replace"), encoding)
    warning = (
        f"The file is not Unicode, so it was read as {ENCODINGS[page]}. "
        "If letters look wrong, choose another encoding."
    )
    return Decoded(content.decode(page, "replace"), page, warning)


def _code_page(locale: str) -> str:
    for page, languages in _LANGUAGES.items():
        if any(f"{locale}_".startswith(f"{language}_") for language in languages.split()):
            return page
    return "cp1252"
