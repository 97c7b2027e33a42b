"""Files that are waiting to be imported. They hold people's addresses, so none waits long."""

from datetime import timedelta
from functools import lru_cache
from uuid import UUID

from django.utils import timezone

from tournaments.files.history.past_nights import PastNights
from tournaments.files.layout import Options
from tournaments.files.reading import FileReading, read_file
from tournaments.models import Tournament, Upload
from tournaments.rules.names import one_line
from tournaments.services.core.roles import Actor, Duty, account_of, require
from tournaments.services.imports import file_import

KEPT_FOR = timedelta(hours=1)
HISTORY = "history"


def keep(
    actor: Actor, kind: str, name: str, content: bytes, tournament: Tournament | None
) -> Upload:
    """Refuses what is no table at all."""
    require(actor, file_import.duty_to_import(kind))
    file_import.check_destination(kind, tournament)
    user = account_of(actor)
    upload = Upload(
        user=user, tournament=tournament, kind=kind, name=one_line(name), content=content
    )
    read(upload, file_import.options_for(tournament))
    return _store(upload)


def keep_history(actor: Actor, past: PastNights, season: str) -> Upload:
    """What was read from the files, with the choice of season in place of a name."""
    require(actor, Duty.DIRECT)
    return _store(
        Upload(user=account_of(actor), kind=HISTORY, name=season, content=past.as_bytes())
    )


def _store(upload: Upload) -> Upload:
    Upload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
    upload.save(force_insert=True)
    return upload


def find(actor: Actor, token: UUID) -> Upload | None:
    waiting = Upload.objects.filter(created_at__gte=timezone.now() - KEPT_FOR).defer("content")
    return waiting.filter(token=token, user=account_of(actor)).first()


@lru_cache(maxsize=1)
def read(upload: Upload, options: Options) -> FileReading:
    """Remembered, so that the import does not hold the database while a workbook is read again."""
    return read_file(upload.kind, bytes(upload.content), options)


def discard(upload: Upload) -> None:
    Upload.objects.filter(pk=upload.pk).delete()
    read.cache_clear()
