import io

from pypdf import PdfReader

from tests.factories import in_play, knock_out
from tournaments.services import undo
from tournaments.services.cash.winnings import winnings_of
from tournaments.services.payouts.figures import Figures

NAMES = ["Ada Quill", "Bo Tarn", "Cy Vetch", "Di Wren"]


def finished(**settings):
    """Four entries of 100. Ada wins 260 and Bo 140, unless the settings say otherwise."""
    event, (ada, bo, cy, di) = in_play(NAMES, paid_places=2, **settings)
    knock_out(event, di, cy, bo, by=[ada])
    return event, (ada, bo, cy, di)


def winnings_now(entry):
    entry.tournament.refresh_from_db()
    return winnings_of(Figures(entry.tournament), entry)


def undo_last(event, kind, actor=None):
    undo.undo(actor, event.history.filter(kind=kind, undone_at=None).first())


def pages_of(response):
    assert response["Content-Type"] == "application/pdf"
    return PdfReader(io.BytesIO(response.content)).pages


def text_of(response):
    return " ".join(" ".join(page.extract_text() for page in pages_of(response)).split())
