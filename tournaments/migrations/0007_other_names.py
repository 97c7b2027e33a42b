from typing import Any

from django.db import migrations, models

from tournaments.rules.names import fold


def keep_merged_names(apps: Any, schema_editor: Any) -> None:
    players = apps.get_model("tournaments", "Player").objects.using(schema_editor.connection.alias)
    merged = players.filter(merged_into__isnull=False, erased_at=None)
    for kept in players.filter(pk__in=merged.values("merged_into"), erased_at=None):
        own = [name for name in (kept.name, kept.nickname) if name]
        others: dict[str, str] = {}
        for record in merged.filter(merged_into=kept).order_by("pk"):
            for name in (record.name, record.nickname):
                if name and fold(name) not in map(fold, own):
                    others.setdefault(fold(name), name)
        kept.other_names = "\n".join(others.values())
        kept.folded = fold(" ".join([*own, *others.values()]))
        kept.save(update_fields=["other_names", "folded"])


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0006_hands_and_clock"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="other_names",
            field=models.TextField(default="", editable=False),
        ),
        migrations.RunPython(keep_merged_names, migrations.RunPython.noop),
    ]
