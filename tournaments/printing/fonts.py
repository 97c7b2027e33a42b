"""Chooses a font for each character, and remembers those that no font has."""

import threading
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from xml.sax.saxutils import escape
from zlib import crc32

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

FONTS = Path(__file__).parent / "font_files"
MISSING = "\N{REPLACEMENT CHARACTER}"
NAMED_IN_A_WARNING = 5
# ReportLab's font registry, and its read position in each font file, are shared by all threads.
FONT_LOCK = threading.RLock()


@lru_cache(maxsize=8)
def load_font(path: Path) -> TTFont:
    with FONT_LOCK:
        font = TTFont(f"Font{crc32(bytes(path))}", path)
        pdfmetrics.registerFont(font)
        return font


class Fonts:
    def __init__(self, fallback_fonts: Iterable[str] = ()) -> None:
        self.regular = load_font(FONTS / "DejaVuSans.ttf")
        self.bold = load_font(FONTS / "DejaVuSans-Bold.ttf")
        self._fallbacks = [self.regular]
        self._unreadable: list[str] = []
        self._missing: dict[str, None] = {}
        self._right_to_left: dict[str, None] = {}
        for path in fallback_fonts:
            try:
                self._fallbacks.append(load_font(Path(path)))
            except Exception:  # A damaged font fails in many ways, and the sheet is still wanted.
                self._unreadable.append(Path(path).name)

    def font(self, bold: bool) -> TTFont:
        return self.bold if bold else self.regular

    def file_for(self, text: str, usual: Path) -> Path:
        """The font file that has the most of the text's letters, for drawing a picture."""
        files = [usual, *(Path(str(font.face.filename)) for font in self._fallbacks[1:])]
        return max(files, key=lambda f: sum(ord(c) in load_font(f).face.charToGlyph for c in text))

    def is_plain(self, text: str) -> bool:
        """Whether the regular font prints it on one line just as it is, with no markup."""
        if text.isascii():
            return text.isprintable()
        return "\n" not in text and self.markup(text) == text

    def markup(self, text: str, bold: bool = False) -> str:
        """The markup with which a ReportLab paragraph prints this text as it was typed."""
        text = _printable(text)
        if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text):
            self._right_to_left[text] = None
        main, parts = self.font(bold), []
        # A wide ￥ that no font has is still a ¥.
        shown = "".join(
            letter if self._font_with(letter, main) else unicodedata.normalize("NFKC", letter)
            for letter in text
        )
        for font, letters in groupby(shown, lambda letter: self._font_with(letter, main)):
            run = escape("".join(letters))
            if font is None:
                self._missing[text] = None
                parts.append(MISSING * len(run))
            else:
                parts.append(run if font is main else f'<font name="{font.fontName}">{run}</font>')
        return "".join(parts).replace("\n", "<br/>")

    @property
    def warnings(self) -> tuple[str, ...]:
        found = [
            f"The fallback font {name} could not be read. It must be a TrueType (.ttf) file."
            for name in self._unreadable
        ]
        if self._missing:
            found.append(
                f"No font has every character of {_some(self._missing)}, so some print as "
                f"{MISSING}. The Venue page says how to add a fallback font."
            )
        if self._right_to_left:
            found.append(
                f"Right-to-left text prints in the wrong order: {_some(self._right_to_left)}. "
                "Use a Latin spelling for print."
            )
        return tuple(found)

    def _font_with(self, letter: str, main: TTFont) -> TTFont | None:
        if letter == "\n":
            return main
        fonts = (main, *self._fallbacks)
        return next((font for font in fonts if font.face.charToGlyph.get(ord(letter))), None)


def _printable(text: str) -> str:
    text = unicodedata.normalize("NFC", "\n".join(text.splitlines()).replace("\t", " "))
    return "".join(
        letter
        for letter in text
        if letter == "\n" or unicodedata.category(letter) not in ("Cc", "Cf", "Cs")
    )


def _some(texts: dict[str, None]) -> str:
    named = [f"“{text[:40]}”" for text in list(texts)[:NAMED_IN_A_WARNING]]
    more = len(texts) - len(named)
    return ", ".join(named) + (f" and {more:,} more" if more else "")
