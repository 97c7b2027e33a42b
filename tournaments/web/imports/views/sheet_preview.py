"""What the preview of every kind of file has: its questions, its grid and its corrections."""

from typing import Any

from tournaments.files.headers import FIELDS
from tournaments.files.questions import OUT
from tournaments.files.reading import FileReading
from tournaments.web.imports.forms.imports import CorrectionsForm

_LABELS = {"header": "Header", "check": "Checked against the rows", "break": "Break"}
_LABELS |= {"asked": "Asked about", OUT: "Left out"}
# Fields of one sort share a colour. Each cell also names its meaning, so colour is never alone.
_COLOURS = {
    "who": "name first_name middle_name last_name nickname player finisher small_blind big_blind "
    "blinds",
    "money": "amount percent grid split prize bounties buyin_cost rebuy_cost addon_cost pool ante",
    "time": "date event minutes starts ends break entries entries_to email phone",
    "place": "place place_to night person points level status refunded quantity",
    "header": "header",
    "asked": "asked",
    "out": OUT,
}
_COLOUR_OF = {name: colour for colour, names in _COLOURS.items() for name in names.split()}


def sheet_shown(reading: FileReading, form: CorrectionsForm) -> dict[str, Any]:
    form.offer(reading)
    fields = {name: label for name, (label, *_) in FIELDS[reading.kind].items()}
    looks = {
        meaning: (_COLOUR_OF.get(meaning, "other"), label)
        for meaning, label in (fields | _LABELS).items()
    }
    grid = [
        (row, [(cell.text, *looks.get(cell.meaning, ("", ""))) for cell in row.cells])
        for row in reading.grid
    ]
    meanings = dict.fromkeys(cell.meaning for row in reading.grid for cell in row.cells)
    return {
        "reading": reading,
        "form": form,
        "fields": fields,
        "grid": grid,
        "legend": [looks[meaning] for meaning in meanings if meaning],
    }
