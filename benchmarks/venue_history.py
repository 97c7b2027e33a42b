"""A year of nights in a second or two: one is played through the services, and the rest copied."""

from django.apps import apps
from django.db import connection, models

from tournaments.models import Player, Tournament


def copy_the_only_event(copies: int, members: int, days: int) -> None:
    """Each copy is earlier, back to `days` ago, and has others of the first `members` players."""
    tables = _tables_of_an_event()
    steps = {model: model.objects.aggregate(last=models.Max("pk"))["last"] or 0 for model in tables}
    numbers = (
        f"WITH RECURSIVE copy(n) AS (SELECT 1 UNION SELECT n + 1 FROM copy WHERE n < {copies})"
    )

    def value(field: models.Field) -> str:
        column = f'"{field.column}"'
        owner = field.model if field.primary_key else field.related_model
        if owner in steps:
            return f"{column} + n * {steps[owner]}"
        if owner is Player:
            return f"({column} + n * 37) % {members} + 1"
        if isinstance(field, models.DateTimeField):
            return f"datetime({column}, (-n * {days * 24 * 60 // copies}) || ' minutes')"
        return f"{column} || n" if field.name == "public_key" else column

    with connection.cursor() as cursor:
        for model in tables:
            fields, table = model._meta.concrete_fields, model._meta.db_table
            columns = ", ".join(f'"{field.column}"' for field in fields)
            values = ", ".join(map(value, fields))
            cursor.execute(
                f'{numbers} INSERT INTO "{table}" ({columns}) SELECT {values} FROM copy, "{table}"'
            )


def _tables_of_an_event() -> list[type[models.Model]]:
    """Those that lead to an event, by any number of foreign keys."""
    tables = [Tournament]
    for known in tables:
        for model in apps.get_models():
            leads_here = any(field.related_model is known for field in model._meta.concrete_fields)
            if leads_here and model not in tables:
                tables.append(model)
    return tables
