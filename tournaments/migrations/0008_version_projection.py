from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0007_other_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="payoutversion",
            name="projection",
            field=models.JSONField(
                blank=True,
                help_text="The rule and the table by field size, as they were shown",
                null=True,
            ),
        ),
    ]
