from typing import Any

from django.db import migrations, models


def mark_older_rows(apps: Any, schema_editor: Any) -> None:
    """Whether a ticket is still won needs today's code, so `migrate` works that out afterwards."""
    alias = schema_editor.connection.alias
    events = apps.get_model("tournaments", "Tournament").objects.using(alias)
    tickets = apps.get_model("tournaments", "Ticket").objects.using(alias)
    tickets.update(is_won=None)
    events.filter(pk__in=tickets.values("issued_by__tournament")).update(has_issued_tickets=True)
    # At these tables the floor seats one more at the final table than the points counted.
    for seats in (6, 8):
        scored = events.filter(seats_per_table=seats, final_table_size=None, night__isnull=False)
        scored.update(final_table_as_scored=seats)


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0015_names_answers_and_bags"),
    ]

    operations = [
        migrations.AddField(
            model_name="exclusion",
            name="digests",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="exclusion",
            name="salt",
            field=models.CharField(blank=True, default="", max_length=32),
        ),
        migrations.AddField(
            model_name="ticket",
            name="is_won",
            field=models.BooleanField(default=True, null=True),
        ),
        migrations.AddField(
            model_name="tournament",
            name="final_table_as_scored",
            field=models.PositiveIntegerField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="tournament",
            name="final_terms",
            field=models.JSONField(default=dict, editable=False),
        ),
        migrations.AddField(
            model_name="tournament",
            name="has_issued_tickets",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AlterField(
            model_name="ticket",
            name="status",
            field=models.CharField(
                choices=[
                    ("unspent", "Unspent"),
                    ("held", "On hold"),
                    ("spent", "Spent"),
                    ("bought_back", "Bought back"),
                    ("withdrawn", "Withdrawn"),
                ],
                default="unspent",
                max_length=12,
            ),
        ),
        migrations.RunPython(mark_older_rows, migrations.RunPython.noop),
    ]
