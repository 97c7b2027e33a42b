from typing import Any

from django.db import migrations


def add_roles(apps: Any, schema_editor: Any) -> None:
    groups = apps.get_model("auth", "Group").objects.using(schema_editor.connection.alias)
    for name in ("Director", "Cashier", "Floor"):
        groups.get_or_create(name=name)


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("tournaments", "0001_initial"),
    ]
    operations = [migrations.RunPython(add_roles, migrations.RunPython.noop)]
