import re

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from tournaments.files.writing import CONTENT_TYPES, Table, write_table
from tournaments.rules.money import DEFAULT_LOCALE


def file_stem(name: str, if_empty: str) -> str:
    """A file's name, without its extension, from anything that a user typed."""
    return re.sub(r"\W+", "-", name).strip("-").lower()[:100] or if_empty


def download(
    table: Table, file_format: str, name: str, locale: str = DEFAULT_LOCALE
) -> HttpResponse:
    """`name` has no extension, and may hold anything that a user typed."""
    return attachment(write_table(table, file_format, locale), file_format, name)


def attachment(content: bytes, file_format: str, name: str) -> HttpResponse:
    disposition = content_disposition_header(True, f"{file_stem(name, 'table')}.{file_format}")
    return HttpResponse(
        content, CONTENT_TYPES[file_format], headers={"Content-Disposition": disposition}
    )
