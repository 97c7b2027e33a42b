"""The options of `import_file` that say how a table is read, and its account of what was read."""

from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from tournaments.files.delimited import SEPARATORS
from tournaments.files.reading import FileReading
from tournaments.files.worksheet import column_letter
from tournaments.web.imports.presenters.reports import question_as_json

_GRID_WIDTH = 32


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("how a table is read").add_argument
    add(
        "--answer",
        type=_answer,
        action="append",
        dest="answers",
        metavar="KEY=ANSWER",
        help="to a question that a preview asked; give it once for each",
    )
    add("--encoding", help="such as utf-8 or cp1250")
    add("--separator", choices=list(SEPARATORS))
    add("--sheet", metavar="NAME")
    add("--swap", action="store_true", default=None, help="swap rows and columns")
    add("--no-swap", action="store_false", default=None, dest="swap", help="never swap them")
    add("--block", metavar="CELLS", help="the part of the sheet to read, such as B3:F20")
    add("--header-row", type=int, metavar="ROW", help="0 if there is none")
    add("--last-row", type=row_number, metavar="ROW", help="where the table ends")
    add("--skip-rows", metavar="ROWS", help="to leave out, such as 5,9-12")
    add("--keep-repeats", action="store_true", help="rows with one name are different people")
    add("--columns", metavar="FIELDS", help="a field a column: name,,email; ? is worked out")
    add("--decimal-mark", choices=[".", ","], metavar="MARK", help="settles 1.500")
    add("--grid", action="store_true", help="show what each cell was read as")


def row_number(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"“{text}” is not a row's number")
    return int(text)


def _answer(text: str) -> tuple[str, str]:
    key, _, answer = text.rpartition("=")
    if not key or not answer:
        raise ArgumentTypeError('give each like "column E=rebuy_cost" or date=2026-01-13')
    return key.strip(), answer.strip()


def account_of(reading: FileReading, with_grid: bool) -> dict[str, Any]:
    """Only the parts that have something to say."""
    account = {
        "accented": reading.accented,
        "grid": _grid_lines(reading) if with_grid else [],
        "left_out": reading.left_out,
        "questions": [question_as_json(question) for question in reading.questions],
        "problems": reading.problems,
    }
    return {name: part for name, part in account.items() if part}


def account_lines(answer: dict[str, Any]) -> list[str]:
    lines = [*answer.get("grid", ())]
    if accented := answer.get("accented"):
        lines.append(f"If these look wrong, give another --encoding: {', '.join(accented)}")
    lines += [f"Left out: {part}" for part in answer.get("left_out", ())]
    lines += [
        f"Answered{' as before' * asked['remembered']}: {asked['key']}={asked['answer']}"
        for asked in answer.get("questions", ())
        if asked["answer"]
    ]
    return lines + [f"Warning: {warning}" for warning in answer["warnings"]]


def _grid_lines(reading: FileReading) -> list[str]:
    return [
        f"{row.number:>4}  "
        + "  ".join(
            f"{column_letter(column)} {' '.join(cell.text.split())[:_GRID_WIDTH]} [{cell.meaning}]"
            for column, cell in enumerate(row.cells)
            if cell.meaning
        )
        for row in reading.grid
    ]
