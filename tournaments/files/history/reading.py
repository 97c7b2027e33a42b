"""Reading any mix of .tdt files, zips of them and spreadsheets into nights."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, datetime
from pathlib import PurePosixPath
from zoneinfo import ZoneInfo

from tournaments.files.capped import SMALL_BYTES, capped, needs_the_cap
from tournaments.files.history.past_nights import PastNight, PastNights
from tournaments.files.history.tdt import MAX_TDT_BYTES, is_tdt, open_tdt
from tournaments.files.history.tdt_results import night_of
from tournaments.files.layout import Options
from tournaments.files.reading import FileReading, read_file
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_FILE_ROWS, MAX_HISTORY_BYTES, MAX_HISTORY_FILES
from tournaments.rules.money import format_money
from tournaments.rules.names import counted, one_line
from tournaments.rules.seasons.points import read_formula

File = tuple[str, bytes]
_Source = tuple[str, Callable[[], bytes]]  # A file's name, and a function that unpacks it.
Progress = Callable[[str, int, int], None]  # Takes the step's name, the count done and the total.

MAX_NIGHTS = 2_000
_AUTOSAVE = re.compile(r"(?i)(.*\.tdt)\.\d{8}-\d{6}")
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")


@capped
def open_files(
    files: Sequence[File], currency: str, progress: Progress = lambda *_: None
) -> PastNights:
    """Reads the .tdt files, and sets the spreadsheets aside for `with_spreadsheets`."""
    zipped = any(content.startswith(_ZIP) for _, content in files)
    if zipped or sum(len(content) for _, content in files) > SMALL_BYTES:
        needs_the_cap(len(files))
    history = PastNights(currency)
    sources = _without_autosaves([one for file in files for one in _unpacked(*file)], history)
    if len(sources) > MAX_HISTORY_FILES:
        raise invalid("file", f"At most {MAX_HISTORY_FILES:,} files can be imported at once.")
    for done, (name, read) in enumerate(sources):
        progress("Reading files", done, len(sources))
        with naming(name):
            if not (is_tdt(content := read()) or ".tdt" in name.lower()):
                history.spreadsheets.append((name, content))
            elif night := night_of(open_tdt(content, currency), name):
                history.nights.append(night)
            else:
                history.warnings.append(f"{name}: It was never played, so it is left out.")
            _check_limits(history.nights)
    return history


@capped
def with_spreadsheets(opened: PastNights, options: Options) -> tuple[PastNights, FileReading]:
    """All the nights, and how the spreadsheets were read. With problems, there are no nights."""
    files, sheets = opened.spreadsheets, FileReading("history")
    if sum(len(content) for _, content in files) > SMALL_BYTES:
        needs_the_cap(len(files))
    shown = None
    for name, content in files:
        with naming(name):
            own = replace(options, currency=opened.currency, source=name if files[1:] else "")
            reading = read_file("history", content, own)
            for night in reading.rows:
                night.file = name
            sheets.join(reading, name)
            _check_limits(opened.nights + sheets.rows)
        if not shown or (reading.problems and not shown.problems):
            shown = reading
    history = PastNights(opened.currency, [], opened.warnings + sheets.warnings, [], sheets.learned)
    nights: dict[str, PastNight] = {}
    for night in () if sheets.problems else opened.nights + sheets.rows:
        _keep_the_fuller(nights, night, history)
    if not (nights or sheets.problems):
        raise invalid("file", " ".join([*history.warnings[:3], "There are no results to import."]))
    history.nights = sorted(nights.values(), key=lambda n: datetime.fromisoformat(n.starts_at))
    history.warnings += _same_day(history.nights, ZoneInfo(options.time_zone))
    for night in history.nights:
        history.warnings += _doubts(night, history.currency, options.locale)
    said = {name: getattr(sheets, name) for name in ("warnings", "faults", "questions", "left_out")}
    return history, replace(shown or sheets, rows=[], **said)


def _check_limits(nights: list[PastNight]) -> None:
    if len(nights) > MAX_NIGHTS or sum(len(night.results) for night in nights) > MAX_FILE_ROWS:
        most = f"{MAX_NIGHTS:,} nights and {MAX_FILE_ROWS:,} results"
        raise invalid("file", f"at most {most} can be imported at once.")


@contextmanager
def naming(file: str) -> Iterator[None]:
    try:
        yield
    except RuleError as error:
        raise invalid("file", f"{file}: {error.detail}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
        cause = "It is in a zip that is damaged, has a password or is packed in an unusual way."
        raise invalid("file", f"{file}: {cause}") from error


def _unpacked(name: str, content: bytes) -> list[_Source]:
    """A zip's .tdt files are unpacked only as they are read."""
    name = one_line(name)[-200:]
    with naming(name):
        if len(content) > MAX_HISTORY_BYTES:
            raise invalid("file", f"It is over {MAX_HISTORY_BYTES >> 20} MB. Split it into parts.")
        archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(_ZIP) else None
        if archive is None or {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
            return [(name, lambda: content)]
        parts = [
            (base, part)
            for part in archive.infolist()
            if not (base := one_line(PurePosixPath(part.filename).name)[-200:]).startswith("._")
            if base.lower().endswith(".tdt") or _AUTOSAVE.fullmatch(base)
        ]
        if not parts:
            raise invalid("file", "The zip holds no .tdt file.")
        unpacked = sum(part.file_size for base, part in parts if not _AUTOSAVE.fullmatch(base))
        if unpacked > MAX_HISTORY_BYTES:
            raise invalid("file", f"It unpacks to over {MAX_HISTORY_BYTES >> 20} MB. Split it.")

    def reader(part: zipfile.ZipInfo) -> Callable[[], bytes]:
        return lambda: archive.open(part).read(MAX_TDT_BYTES + 1)

    return [(base, reader(part)) for base, part in parts]


def _without_autosaves(sources: list[_Source], history: PastNights) -> list[_Source]:
    """Leaves out The Tournament Director's autosaves, unless they are all that was given."""
    saved = [source for source in sources if not _AUTOSAVE.fullmatch(source[0])]
    if saved and (left_out := len(sources) - len(saved)):
        history.warnings.append(f"Left out: {counted(left_out, 'autosave')}.")
    return saved or sources


def _keep_the_fuller(nights: dict[str, PastNight], night: PastNight, history: PastNights) -> None:
    kept = nights.setdefault(night.key, night)
    if kept is not night:
        kept, other = sorted([kept, night], key=lambda one: (-one.players, len(one.still_in)))
        nights[night.key] = kept
        said = f"{other.name} is also in {kept.file}, and counts once."
        history.warnings.append(f"{other.file}: {said}")


def _same_day(nights: list[PastNight], zone: ZoneInfo) -> Iterator[str]:
    """A spreadsheet may repeat a night that a .tdt file also holds."""
    first: dict[date, PastNight] = {}
    for night in nights:
        day = datetime.fromisoformat(night.starts_at).astimezone(zone).date()
        if (other := first.setdefault(day, night)).has_id != night.has_id:
            yield f"{night.file}: {other.file} also has a night on {day}. Both will count."


def _doubts(night: PastNight, currency: str, locale: str) -> Iterator[str]:
    if night.prizes != night.pool:
        paid, pool = (format_money(n, currency, locale) for n in (night.prizes, night.pool))
        yield f"{night.file}: Its prizes of {paid} miss its pool of {pool}, and are kept as paid."
    try:
        if night.formula:
            read_formula(night.formula)
    except RuleError as error:
        yield f"{night.file}: Its points cannot be worked out. {error.detail}"
