from typing import Any

from django.db import migrations


def give_each_event_its_flight(apps: Any, schema_editor: Any) -> None:
    def rows(name: str) -> Any:
        return apps.get_model("tournaments", name).objects.using(schema_editor.connection.alias)

    for event in rows("Tournament").order_by("pk"):
        flight = rows("Flight").create(
            tournament_id=event.pk,
            registration=event.registration,
            seats_drawn=event.seats_drawn,
            started_at=event.started_at,
        )
        rows("Entry").filter(tournament=event).update(flight=flight, playing_in=flight)
        for name in ("Clock", "Hand", "Purchase", "Table"):
            rows(name).filter(tournament=event).update(flight=flight)


class Migration(migrations.Migration):
    """On its own, since PostgreSQL cannot alter a table whose rows the transaction has changed."""

    dependencies = [("tournaments", "0011_festivals")]
    operations = [migrations.RunPython(give_each_event_its_flight, migrations.RunPython.noop)]
