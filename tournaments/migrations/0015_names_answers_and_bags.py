from django.db import migrations, models

import tournaments.models.fields


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0014_screens")]

    operations = [
        migrations.CreateModel(
            name="NameChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RememberedAnswer",
            fields=[
                ("key", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("answer", models.CharField(blank=True, max_length=40)),
            ],
        ),
        migrations.AddField(
            model_name="payment",
            name="for_bags",
            field=tournaments.models.fields.MoneyField(
                default=0, verbose_name="of which won by surrendered bags"
            ),
        ),
        # Added with no default, so that the versions which are already stored are null.
        migrations.AddField(
            model_name="payoutversion", name="stands_for", field=models.JSONField(null=True)
        ),
        migrations.AlterField(
            model_name="payoutversion",
            name="stands_for",
            field=models.JSONField(
                default=list,
                editable=False,
                help_text="The tiers that today’s rounding gives",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="player",
            name="former_details",
            field=models.JSONField(editable=False, null=True),
        ),
    ]
