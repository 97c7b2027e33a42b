from typing import Any

from django.db import migrations, models

from tournaments.rules.money import decimals


def store_digits(apps: Any, schema_editor: Any) -> None:
    """For every currency that an event has, or that an Undo would give back to one."""

    def rows(model):  # type: ignore[no-untyped-def]
        return apps.get_model("tournaments", model).objects.using(schema_editor.connection.alias)

    codes = set(rows("Tournament").values_list("currency", flat=True))
    for undo in rows("AuditLine").filter(kind="settings").values_list("undo", flat=True):
        if undo and "currency" in undo["before"]:
            codes.add(undo["before"]["currency"])
    for code in sorted(codes):
        rows("Currency").create(code=code, digits=decimals(code))


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0003_chip_set"),
    ]

    operations = [
        migrations.CreateModel(
            name="Currency",
            fields=[
                ("code", models.CharField(max_length=3, primary_key=True, serialize=False)),
                ("digits", models.PositiveSmallIntegerField()),
            ],
            options={
                "verbose_name_plural": "currencies",
            },
        ),
        migrations.RunPython(store_digits, migrations.RunPython.noop),
    ]
