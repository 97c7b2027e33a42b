"""Text to rows."""

import csv
import io
import re
from functools import lru_cache

import clevercsv

from tournaments.files.formulas import unguard
from tournaments.files.worksheet import Row, Worksheet, clean, make_row, too_long
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_FILE_ROWS
from tournaments.rules.parsing import quoted

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " ", "none": "\x1f"}

_NAMES = {char: name for name, char in SEPARATORS.items()}
_SEP_LINE = re.compile(r'\s*"?sep=(.)"?[,;\t ]*(?=[\r\n]|$)', re.IGNORECASE)  # Excel's
_DECORATION = re.compile(r"```\w*|[-=_*|:+ ]{3,}")  # a code fence, or a rule under a header


class UnsplitError(RuleError):
    """Another separator may yet read the text."""


def split(text: str, separator: str = "") -> Worksheet:
    """With `space` or `none`, each line is one cell."""
    if separator and separator not in SEPARATORS:
        raise invalid("separator", f"{quoted(separator)} is not one of {', '.join(SEPARATORS)}.")
    if declared := _SEP_LINE.match(text):
        text, separator = text[declared.end() :], separator or _NAMES.get(declared[1], "")
    sample = "\n".join(line for line in text.lstrip()[:8000].splitlines()[:60] if line.strip())
    # Names and amounts often hold a comma, so one on every line says less than a semicolon does.
    everywhere = [c for c in ";\t" if all(c in line for line in sample.split("\n")[:59])]
    likely = SEPARATORS.get(separator, "".join(everywhere) or ",;\t|")
    dialect = clevercsv.Sniffer().sniff(sample, likely)
    separator = separator or _NAMES.get(str(dialect and dialect.delimiter), "none")
    lines = separator in ("space", "none")
    quotes_are_text = dialect and not dialect.quotechar and '"' in sample  # as in "Ace" Smith
    source = io.StringIO(text, newline=None).readlines()
    reader = csv.reader(
        source,
        delimiter=SEPARATORS["none" if lines else separator],
        quoting=csv.QUOTE_NONE if lines and quotes_are_text else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
    )
    rows: list[Row] = []
    number = 1
    # Cells that say the same share their memory.
    text_of = lru_cache(maxsize=4_096)(lambda cell: unguard(clean(cell)))
    try:
        for cells in reader:
            spanned = source[number - 1 : reader.line_num]
            if len(spanned) > 1 and "".join(spanned).count('"') % 2:
                cause = 'opens a quotation mark (") that is never closed. Close it or delete it.'
                raise UnsplitError("invalid", f"Row {number} {cause}", "file")
            row = make_row(number, list(map(text_of, cells)), len(cells))
            if not all(map(_DECORATION.fullmatch, row.filled)):
                rows.append(row)
            if len(rows) > MAX_FILE_ROWS + 1:  # and a header
                raise too_long()
            number = reader.line_num + 1
    except csv.Error:
        cause = 'has a cell that is far too long. Look for a quotation mark (") left open.'
        raise UnsplitError("invalid", f"Row {number} {cause}", "file") from None
    return Worksheet(rows, separator=separator)
