"""Whether the worst file of each format is read or refused within 250 MB and 10 seconds."""

import io
import sys
import threading
import time
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing import get_context

import psutil
from PIL import Image

from tests.files import costly_files
from tests.files.reading_helpers import read_history
from tournaments.files.history.tdt_setup import read_setup
from tournaments.files.reading import read_file
from tournaments.printing.logo import clean_logo
from tournaments.rules.errors import RuleError
from tournaments.rules.limits import MAX_FILE_BYTES, MAX_FILE_ROWS

ALLOWED_MB, ALLOWED_SECONDS = 250, 10
MB = 2**20
HEADER = ["Name", "Email", "Phone", "Note", "Town", "Club", "Shirt", "Paid"]


def table(kind: str, content: bytes) -> str:
    return f"{len(read_file(kind, content).checked().rows):,} rows"


def history(content: bytes) -> str:
    return f"{len(read_history([('past', content)], 'USD').nights):,} nights"


def setup(content: bytes) -> str:
    return f"{len(read_setup(content, 'USD').levels):,} levels"


def logo(content: bytes) -> str:
    return f"{len(clean_logo(content)):,} bytes"


def longest_list(columns: int) -> list[list[str]]:
    rows = [HEADER[:columns]]
    for number in range(MAX_FILE_ROWS):
        word = "".join(chr(ord("a") + int(digit)) for digit in f"{number:05}").title()
        row = [f"Zoë {word}", f"p{number}@example.org", f"555 01{number:05}", f"Note {word}"]
        rows.append([*row, "Upton", "Aces", "M", "yes"][:columns])
    return rows


def as_csv(rows: list[list[str]]) -> bytes:
    return "\n".join(map(",".join, rows)).encode()


def picture(file_format: str, mode: str) -> bytes:
    content = io.BytesIO()
    Image.new(mode, (4_000, 4_000)).save(content, file_format, progressive=True)
    return content.getvalue()


def tdt(filling: bytes, size: int) -> bytes:
    start = b'{V:"3.7",T:new Tournament({Financials:{Buyins:{Profiles:['
    return start + filling * (size // len(filling) - 50) + b"]}}})}"


def zipped(parts: int, part: bytes, method: int = zipfile.ZIP_DEFLATED) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for number in range(parts):
            archive.writestr(f"{number}.tdt.20270101-120000", part)
    return content.getvalue()


def filled(line: bytes, size: int, header: bytes = b"") -> bytes:
    return header + line * ((size - len(header)) // len(line))


def cases() -> Iterator[tuple[str, Callable[[bytes], str], Callable[[], bytes]]]:
    """Those whose names start with "list" are within the stated limits, and must open."""
    players = partial(table, "players")
    yield "list: 100,000 x 8, CSV", players, lambda: as_csv(longest_list(8))
    yield "list: 100,000 x 8, XLSX", players, lambda: costly_files.xlsx(longest_list(8))
    yield "list: 100,000 x 4, ODS", players, lambda: costly_files.ods(longest_list(4))
    yield "list: 100,000 names", players, lambda: as_csv(longest_list(1))
    for name, make in costly_files.WORKBOOKS.items():
        yield name, players, make
    texts = {
        "short cells": b"ab," * 499 + b"ab\n",
        "empty lines": b"\n",
        "long cells": b"1 " * 60_000 + b"\n",
        "lines of digits": b"1" * 990 + b"\n",
        "lines of figures": b"1 " * 490 + b"\n",
        "quotation marks": b"\"',;|\t\\",
    }
    readers = {kind: partial(table, kind) for kind in ("players", "blinds", "payouts")}
    for name, line in texts.items():
        for kind, reader in (readers | {"history": history}).items():
            # The largest that is read in the server itself, and the largest of all.
            for size in (MB, MAX_FILE_BYTES) if kind == "players" else (MB,):
                yield f"{size >> 20} MB of {name}, as {kind}", reader, partial(filled, line, size)
    yield "4 MB .tdt of objects", setup, lambda: tdt(b"{},", 4 * MB)
    yield "1 MB .tdt of objects", setup, lambda: tdt(b"{},", MB)
    yield "zip of 400,000 parts", history, lambda: zipped(400_000, b"")
    yield "zip packed by bzip2", history, lambda: zipped(1, bytes(300 * MB), zipfile.ZIP_BZIP2)
    yield "zip of slow .tdt files", history, lambda: zipped(40, tdt(b"1,", 4 * MB))
    for file_format, mode in ("PNG", "RGBA"), ("JPEG", "CMYK"), ("GIF", "P"), ("WEBP", "RGBA"):
        yield f"4,000 pixel {file_format}", logo, partial(picture, file_format, mode)


def measure(reader: Callable[[bytes], str], content: bytes) -> tuple[float, float, str]:
    """Processor time, and the most memory added by this process and its children together."""
    me, done = psutil.Process(), threading.Event()
    before = peak = me.memory_info().rss
    watching = 0.0

    def watch() -> None:
        nonlocal peak, watching
        while not done.wait(0.01):
            with suppress(psutil.Error):
                # A child that has not yet started its program shows its parent's memory.
                family = [one for one in me.children(True) if one.cmdline() != me.cmdline()]
                peak = max(peak, sum(one.memory_info().rss for one in [me, *family]))
        watching = time.thread_time()

    watcher = threading.Thread(target=watch)
    start = sum(me.cpu_times()[:4])
    watcher.start()
    try:
        outcome = reader(content)
    except RuleError as error:
        outcome = f"refused: {error.detail[:50]!r}"
    finally:
        done.set()
        watcher.join()
    return sum(me.cpu_times()[:4]) - start - watching, (peak - before) / MB, outcome


def main() -> None:
    missed = False
    for name, reader, make in cases():
        if not all(word in name for word in sys.argv[1:]):
            continue
        # A new process for each, so that none reads into memory that another has left free.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            seconds, megabytes, outcome = pool.submit(measure, reader, make()).result()
        miss = seconds > ALLOWED_SECONDS or megabytes > ALLOWED_MB
        miss |= name.startswith("list") and outcome.startswith("refused")
        print(
            f"{name:<42}{seconds:>5.1f} s{megabytes:>5.0f} MB {'MISS ' * miss}{outcome}", flush=True
        )
        missed |= miss
    raise SystemExit(missed)


if __name__ == "__main__":
    main()
