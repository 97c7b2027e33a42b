"""Bytes to text. A code page does not name itself, so each is tried for whether it spells words."""

import codecs
import re
from contextlib import suppress
from typing import NamedTuple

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
_ALIASES = {"iso8859-1": "cp1252", "utf-8-sig": "utf-8", "shift_jis": "cp932", "big5": "cp950"}
_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _latin(*alphabets: str) -> str:
    return "|".join(f"[a-z{letters}]+" for letters in alphabets)


_WESTERN = _latin(
    "àâçéèêëîïôùûüÿœæ", "äöüßé", "áéíóúñüºª", "áâãàçéêíóôõú", "àèéìíòóùïç", "åäöæøéü", "šžäöõü"
)
# What a lower-case word looks like in the languages that use each code page, likeliest page first.
_SPELLING = {
    "cp1252": _WESTERN + "|[a-záéíóúöæþð]*[áéíóúöæ][a-záéíóúöæþðý]*",
    "cp1250": _latin("ąćęłńóśźż", "áčďéěíňóřšťúůýžľĺŕôä", "áéíóöőúüű", "ăâîşţ", "čćđšž"),
    "cp1254": _latin("çğıöşüâî\u0307"),
    "cp1257": _latin("ąčęėįšųūž", "āčēģīķļņšūž"),
    "cp1251": "(?=.*[аеёиоуыэюяіїє])(?![ъьы])[а-яёіїєґўјљњћђџ]+|[а-я]",
    "cp1253": "[α-ρσ-ωϊϋ]*[άέήίόύώΐ][α-ρσ-ωϊϋ]*ς?(?<!σ)",
    "cp1255": "[אבגדהוזחטיכלמנסעפצקרשת]*[א-ת]",
    "cp1256": "[ء-ي]+",
    "cp949": "[가-힣]+",
    "gbk": "[一-鿿]+",
    "cp932": "[一-鿿々ぁ-ヿ]+",
    "cp950": "[一-鿿]+",
    "cp874": "[ก-ฮเ-ไ][ก-๎]+",
    "mac-roman": _WESTERN,
    "cp850": _WESTERN,
}
# These pages give a character to nearly any pair of bytes, but real text keeps to the older core.
_CORE = {"cp949": "iso2022_kr", "gbk": "gb2312", "cp932": "shift_jis"}
_PAGE_OF_LANGUAGE = {
    language: page
    for page, languages in {
        "cp1250": "pl cs sk hu ro hr sl bs",
        "cp1254": "tr",
        "cp1257": "lt lv et",
        "cp1251": "ru uk bg be sr mk",
        "cp1253": "el",
        "cp1255": "he",
        "cp1256": "ar",
        "cp949": "ko",
        "gbk": "zh",
        "cp932": "ja",
        "cp874": "th",
    }.items()
    for language in languages.split()
}
_WORD = re.compile(r"[^\x00-@\[-`{-\x7f\s’´–—]+")
_NOT_A_WORD = re.compile(r"[€£¥°ºª½•·×§©®™]")


class Decoded(NamedTuple):
    text: str
    encoding: str
    warning: str = ""


def decode(content: bytes, encoding: str = "", locale: str = "") -> Decoded:
    if encoding:
        return _decode_as(content, _known(encoding))
    for bom, marked in _BOMS:
        if content.startswith(bom):
            return _decode_as(content, marked)
    if _utf16_order(content):
        return _decode_as(content, "utf-16")
    content = content.removeprefix(codecs.BOM_UTF8)
    with suppress(UnicodeDecodeError):
        return Decoded(content.decode(), "utf-8")
    return _decode_code_page(content, locale)


def _known(encoding: str) -> str:
    with suppress(LookupError, ValueError):
        name = codecs.lookup(encoding).name
        name = _ALIASES.get(name, name)
        if name in ENCODINGS or re.fullmatch(r"cp\d+|iso8859-\d+|koi8-.|utf-(16|32).*|euc.*", name):
            return name
    raise invalid("encoding", f"{quoted(encoding)} is not an encoding. Try utf-8 or cp1252.")


def _utf16_order(content: bytes) -> str:
    even, odd = content[0:2000:2].count(0), content[1:2000:2].count(0)
    if max(even, odd) > max(min(len(content), 2000) / 16, 4 * min(even, odd), 1):
        return "utf-16-be" if even > odd else "utf-16-le"
    return ""


def _decode_as(content: bytes, encoding: str) -> Decoded:
    codec = (encoding == "utf-16" and _utf16_order(content)) or encoding
    try:
        return Decoded(content.decode(codec).removeprefix("\ufeff"), encoding)
    except UnicodeDecodeError as error:
        row = content[: error.start].decode(codec, "replace").count("\n") + 1
        name = ENCODINGS.get(encoding, encoding)
        raise invalid("encoding", f"Row {row} is not {name}. Choose another encoding.") from None


def _decode_code_page(content: bytes, locale: str) -> Decoded:
    lines = content.splitlines(keepends=True)
    accented = [line for line in lines if not line.isascii()]
    legacy = [line for line in accented if not _is_utf8(line)]
    mixed = len(legacy) * 2 <= len(accented)  # a UTF-8 file that another program added to
    page, misfit = _likeliest_page(b"".join((legacy if mixed else accented)[:300]), locale)
    warning = ""
    if mixed or misfit or page != "cp1252":
        part = "Part of the file" if mixed else "The file"
        warning = (
            f"{part} was read as {ENCODINGS.get(page, page)}, which is a guess. "
            "If names look wrong, choose another encoding."
        )
    if not mixed:
        return Decoded(content.decode(page, "replace"), page, warning)
    text = "".join(line.decode("utf-8" if _is_utf8(line) else page, "replace") for line in lines)
    return Decoded(text, "utf-8", warning)


def _is_utf8(line: bytes) -> bool:
    return line.decode(errors="ignore").encode() == line


def _likeliest_page(sample: bytes, locale: str) -> tuple[str, float]:
    sample = sample[:20_000]
    misfits = {page: _misfit(sample.decode(page, "replace"), page) for page in _SPELLING}
    local = _PAGE_OF_LANGUAGE.get(locale.partition("_")[0])
    page = min(misfits, key=lambda page: (misfits[page], page != local))
    if misfits["cp1252"] <= 0.1 and misfits[page] * 2 > misfits["cp1252"]:
        page = "cp1252"  # one odd name in a long list is no reason to read the rest differently
    if misfits[page] > 0.5 and len(sample) > 200:
        # charset-normalizer knows more pages, but is only reliable with plenty of text.
        from charset_normalizer import from_bytes

        if (best := from_bytes(sample).best()) and not best.encoding.startswith("utf"):
            return best.encoding, 1
    return page, misfits[page]


def _misfit(text: str, page: str) -> float:
    """The share of the words beyond ASCII that no user of this page would write."""
    words = [word.strip("‘“”„«»…") for word in _WORD.findall(text) if not word.isascii()]
    faults = [_fault(word, page) for word in words if not word.isascii()]
    return sum(faults) / max(len(faults), 1)


def _fault(word: str, page: str) -> float:
    if _NOT_A_WORD.fullmatch(word):
        return 0
    if not re.fullmatch(_SPELLING[page], word.lower()):
        return 0.75 if word.isalpha() and re.search("[a-z]", word) and page not in _CORE else 1
    if page in _CORE and "?" in word.encode(_CORE[page], "replace").decode(_CORE[page]):
        return 1
    if not word.replace("ß", "").isupper() and any(
        letter.isupper() and not letter.isascii() for letter in word[1:]
    ):
        return 1
    if page in ("cp1251", "cp1253"):
        return 0 if word.istitle() else 0.25  # other scripts read as all one case
    # A Latin word with no plain letter is more likely another script.
    return 0.5 if "a-z" in _SPELLING[page] and len(word) > 1 and not re.search("[A-z]", word) else 0
