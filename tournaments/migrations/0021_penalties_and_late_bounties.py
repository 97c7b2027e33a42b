import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0020_dues_and_night_bonuses"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="bounty_for_anyone",
            field=models.BooleanField(
                default=False, verbose_name="anyone can win an optional bounty"
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="has_penalties",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AlterField(
            model_name="purchase",
            name="kind",
            field=models.CharField(
                choices=[
                    ("entry", "Entry"),
                    ("reentry", "Re-entry"),
                    ("rebuy", "Rebuy"),
                    ("addon", "Add-on"),
                    ("dealer_addon", "Dealer add-on"),
                    ("late_bounty", "Bounty"),
                ],
                max_length=12,
            ),
        ),
        migrations.CreateModel(
            name="Penalty",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("warning", "Warning"), ("hands", "Hands"), ("rounds", "Rounds")],
                        max_length=8,
                    ),
                ),
                ("count", models.PositiveSmallIntegerField()),
                ("hands_to_miss", models.PositiveIntegerField()),
                ("reason", models.CharField(blank=True, max_length=300)),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="given at"
                    ),
                ),
                ("served_at", models.DateTimeField(null=True)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="penalties",
                        to="tournaments.entry",
                    ),
                ),
                (
                    "given_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="penalties",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "penalties",
                "ordering": ["id"],
            },
        ),
    ]
