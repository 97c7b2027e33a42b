import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import tournaments.models.fields
import tournaments.models.row_order


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0008_version_projection"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="agreement",
            name="by_count",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="agreement",
            name="play_on",
            field=models.BooleanField(
                default=False, verbose_name="play goes on even with no money left"
            ),
        ),
        migrations.AddField(
            model_name="hand",
            name="all_tie",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="tournament",
            name="addon_sizes",
            field=models.JSONField(blank=True, default=list, verbose_name="other sizes of add-on"),
        ),
        migrations.AddField(
            model_name="tournament",
            name="bounty_optional",
            field=models.BooleanField(
                default=False, verbose_name="players may leave the bounty out"
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="cancelled",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="tournament",
            name="charity_goal",
            field=tournaments.models.fields.MoneyField(default=0, verbose_name="goal to raise"),
        ),
        migrations.AddField(
            model_name="tournament",
            name="early_bonus_chips",
            field=tournaments.models.fields.ChipsField(
                default=0, verbose_name="bonus chips for arriving early"
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="early_bonus_level",
            field=models.PositiveIntegerField(
                blank=True, default=None, null=True, verbose_name="last level of the bonus"
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="expected_players",
            field=models.PositiveIntegerField(
                blank=True, default=None, null=True, verbose_name="players expected"
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="expenses",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="tournament",
            name="finish_by",
            field=models.TimeField(blank=True, null=True, verbose_name="must finish by"),
        ),
        migrations.AddField(
            model_name="tournament",
            name="full_stack_level",
            field=models.PositiveIntegerField(
                blank=True, default=None, null=True, verbose_name="last level of the full stack"
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="hands_share_alike",
            field=models.BooleanField(
                default=False, verbose_name="in hand-for-hand, all who go out in a hand share alike"
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="late_stack",
            field=tournaments.models.fields.ChipsField(
                default=0, verbose_name="stack for arriving late"
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="min_first_prize",
            field=tournaments.models.fields.MoneyField(
                blank=True, null=True, verbose_name="first prize at least"
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="paid_round_down",
            field=models.BooleanField(default=False, verbose_name="round the places paid down"),
        ),
        migrations.AddField(
            model_name="tournament",
            name="rebuy_sizes",
            field=models.JSONField(blank=True, default=list, verbose_name="other sizes of rebuy"),
        ),
        migrations.AddField(
            model_name="tournament",
            name="seats_drawn",
            field=models.BooleanField(
                default=False, editable=False, verbose_name="seats drawn before the start"
            ),
        ),
        migrations.CreateModel(
            name="Donation",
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
                        choices=[("donation", "Donation"), ("raffle", "Raffle sale")], max_length=8
                    ),
                ),
                ("amount", tournaments.models.fields.MoneyField()),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("cash", "Cash"),
                            ("card", "Card"),
                            ("transfer", "Transfer"),
                            ("comp", "Comp"),
                            ("owed", "Still owed"),
                        ],
                        default="cash",
                        max_length=8,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("revision", tournaments.models.row_order.RevisionField(editable=False, null=True)),
                (
                    "cashier",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "reverses",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reversal",
                        to="tournaments.donation",
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="donations",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
    ]
