import re

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from tournaments.files.writing import CONTENT_TYPES, Table, write_table
from tournaments.rules.money import DEFAULT_LOCALE


def download(
    table: Table, file_format: str, name: str, locale: str = DEFAULT_LOCALE
) -> HttpResponse:
    """`name` has no extension, and may hold anything that a user typed."""
    content = write_table(table, file_format, locale)
    stem = re.sub(r"\W+", "-", name).strip("-").lower()[:100] or "table"
    disposition = content_disposition_header(True, f"{stem}.{file_format}")
    return HttpResponse(
        content, CONTENT_TYPES[file_format], headers={"Content-Disposition": disposition}
    )
