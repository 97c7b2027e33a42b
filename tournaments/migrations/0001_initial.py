import uuid

import django.db.models.deletion
import django.db.models.expressions
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import tournaments.models.fields
import tournaments.models.tournament


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="CacheEntry",
            fields=[
                ("cache_key", models.CharField(max_length=255, primary_key=True, serialize=False)),
                ("value", models.TextField()),
                ("expires", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="HouseStructure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=120, unique=True)),
                ("plan", models.JSONField()),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="IdempotencyKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64, unique=True)),
                ("fingerprint", models.CharField(max_length=64)),
                ("status", models.PositiveSmallIntegerField(default=0)),
                ("headers", models.JSONField(default=dict)),
                ("body", models.BinaryField(default=b"")),
                ("notices", models.JSONField(default=list)),
                (
                    "created_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PlayerImport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("choices", models.JSONField(default=dict, help_text='{row: player id or "skip"}')),
            ],
        ),
        migrations.CreateModel(
            name="SavedStructure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=120, unique=True)),
                ("levels", models.JSONField()),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="SecretKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("value", models.CharField(max_length=100)),
            ],
        ),
        migrations.CreateModel(
            name="Player",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=120)),
                ("nickname", models.CharField(blank=True, max_length=120)),
                (
                    "nickname_only",
                    models.BooleanField(
                        default=False, verbose_name="show only the nickname in public"
                    ),
                ),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("phone", models.CharField(blank=True, max_length=40)),
                ("note", models.CharField(blank=True, max_length=300)),
                ("folded", models.TextField(editable=False)),
                ("namesake", models.PositiveIntegerField(default=1, editable=False)),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("erased_at", models.DateTimeField(editable=False, null=True)),
                (
                    "merged_into",
                    models.ForeignKey(
                        db_index=False,
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="merged",
                        to="tournaments.player",
                    ),
                ),
            ],
            options={
                "ordering": ["folded", "id"],
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("active", "Playing"),
                            ("out", "Out"),
                            ("waiting", "Alternate"),
                            ("void", "Void"),
                        ],
                        default="active",
                        max_length=8,
                    ),
                ),
                ("table", models.PositiveIntegerField(null=True)),
                ("seat", models.PositiveSmallIntegerField(null=True)),
                ("pinned", models.BooleanField(default=False)),
                (
                    "chips",
                    tournaments.models.fields.ChipsField(
                        null=True, verbose_name="last counted stack"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "previous",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reentries",
                        to="tournaments.entry",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="tournaments.player",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="SignInLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tournament",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=120)),
                ("starts_at", models.DateTimeField(blank=True, null=True)),
                ("notes", models.TextField(blank=True, verbose_name="house notes")),
                ("currency", models.CharField(default="USD", max_length=3)),
                ("buy_in", tournaments.models.fields.MoneyField(verbose_name="buy-in")),
                ("starting_stack", tournaments.models.fields.ChipsField()),
                ("fixed_fee", tournaments.models.fields.MoneyField(default=0)),
                (
                    "rake_percent",
                    tournaments.models.fields.PercentField(
                        decimal_places=4, default=0, max_digits=7, verbose_name="rake"
                    ),
                ),
                (
                    "staff_percent",
                    tournaments.models.fields.PercentField(
                        decimal_places=4, default=0, max_digits=7, verbose_name="staff share"
                    ),
                ),
                (
                    "entry_charity",
                    tournaments.models.fields.MoneyField(
                        default=0, verbose_name="to charity from each buy-in"
                    ),
                ),
                (
                    "entry_staff",
                    tournaments.models.fields.MoneyField(
                        default=0, verbose_name="to staff from each buy-in"
                    ),
                ),
                (
                    "charity_name",
                    models.CharField(blank=True, max_length=120, verbose_name="charity"),
                ),
                ("guarantee", tournaments.models.fields.MoneyField(default=0)),
                (
                    "added_money",
                    tournaments.models.fields.MoneyField(
                        default=0, verbose_name="money added by the house"
                    ),
                ),
                ("bounty", tournaments.models.fields.MoneyField(default=0)),
                (
                    "progressive",
                    models.BooleanField(default=False, verbose_name="progressive bounties"),
                ),
                (
                    "bounty_cash_percent",
                    tournaments.models.fields.PercentField(
                        decimal_places=4,
                        default=50,
                        max_digits=7,
                        verbose_name="share of a progressive bounty paid at once",
                    ),
                ),
                (
                    "max_reentries",
                    models.PositiveIntegerField(
                        blank=True, default=0, null=True, verbose_name="re-entries a player"
                    ),
                ),
                (
                    "late_registration_level",
                    models.PositiveIntegerField(
                        blank=True, default=6, null=True, verbose_name="last level of registration"
                    ),
                ),
                (
                    "reentry_level",
                    models.PositiveIntegerField(
                        blank=True, default=None, null=True, verbose_name="last level of re-entry"
                    ),
                ),
                (
                    "close_after_break",
                    models.BooleanField(
                        default=True, verbose_name="stay open through the next break"
                    ),
                ),
                (
                    "capacity",
                    models.PositiveIntegerField(
                        blank=True, default=None, null=True, verbose_name="capacity"
                    ),
                ),
                ("rebuy_price", tournaments.models.fields.MoneyField(default=0)),
                ("rebuy_chips", tournaments.models.fields.ChipsField(default=0)),
                (
                    "rebuy_charity",
                    tournaments.models.fields.MoneyField(
                        default=0, verbose_name="to charity from each rebuy"
                    ),
                ),
                (
                    "rebuy_staff",
                    tournaments.models.fields.MoneyField(
                        default=0, verbose_name="to staff from each rebuy"
                    ),
                ),
                (
                    "max_rebuys",
                    models.PositiveIntegerField(
                        blank=True, default=None, null=True, verbose_name="rebuys an entry"
                    ),
                ),
                (
                    "rebuy_level",
                    models.PositiveIntegerField(
                        blank=True, default=None, null=True, verbose_name="last level of rebuys"
                    ),
                ),
                (
                    "addon_price",
                    tournaments.models.fields.MoneyField(default=0, verbose_name="add-on price"),
                ),
                (
                    "addon_chips",
                    tournaments.models.fields.ChipsField(default=0, verbose_name="add-on chips"),
                ),
                (
                    "addon_charity",
                    tournaments.models.fields.MoneyField(
                        default=0, verbose_name="to charity from each add-on"
                    ),
                ),
                (
                    "addon_staff",
                    tournaments.models.fields.MoneyField(
                        default=0, verbose_name="to staff from each add-on"
                    ),
                ),
                (
                    "max_addons",
                    models.PositiveIntegerField(
                        blank=True, default=1, null=True, verbose_name="add-ons an entry"
                    ),
                ),
                (
                    "addon_level",
                    models.PositiveIntegerField(
                        blank=True, default=None, null=True, verbose_name="last level of add-ons"
                    ),
                ),
                (
                    "dealer_addon_price",
                    tournaments.models.fields.MoneyField(
                        default=0, verbose_name="dealer add-on price"
                    ),
                ),
                (
                    "dealer_addon_chips",
                    tournaments.models.fields.ChipsField(
                        default=0, verbose_name="dealer add-on chips"
                    ),
                ),
                (
                    "seats_per_table",
                    models.PositiveSmallIntegerField(default=9, verbose_name="seats a table"),
                ),
                (
                    "final_table_size",
                    models.PositiveIntegerField(
                        blank=True,
                        default=None,
                        null=True,
                        verbose_name="players at the final table",
                    ),
                ),
                (
                    "redraw_at",
                    models.JSONField(
                        blank=True, default=list, verbose_name="further redraws, at players left"
                    ),
                ),
                (
                    "rank_across_tables",
                    models.BooleanField(
                        default=False, verbose_name="in hand-for-hand, rank by stack across tables"
                    ),
                ),
                (
                    "payout_mode",
                    models.CharField(
                        choices=[
                            ("curve", "A curve"),
                            ("weights", "Own weights"),
                            ("percentages", "Typed percentages"),
                            ("amounts", "Typed amounts"),
                            ("grid", "A grid by field size"),
                            ("satellite", "Satellite seats"),
                        ],
                        default="curve",
                        max_length=12,
                    ),
                ),
                (
                    "paid_places",
                    models.PositiveIntegerField(
                        blank=True, default=None, null=True, verbose_name="paid places"
                    ),
                ),
                (
                    "paid_percent",
                    tournaments.models.fields.PercentField(
                        decimal_places=4,
                        default=15,
                        max_digits=7,
                        verbose_name="share of the field paid",
                    ),
                ),
                (
                    "paid_of_players",
                    models.BooleanField(default=False, verbose_name="count players, not entries"),
                ),
                (
                    "curve",
                    models.CharField(
                        choices=[
                            ("top-heavy", "Top-heavy"),
                            ("balanced", "Balanced"),
                            ("flat", "Flat"),
                        ],
                        default="balanced",
                        max_length=10,
                    ),
                ),
                (
                    "min_cash_multiple",
                    tournaments.models.fields.PercentField(
                        decimal_places=4,
                        default=0,
                        max_digits=7,
                        verbose_name="minimum cash, in buy-ins",
                    ),
                ),
                (
                    "first_prize",
                    tournaments.models.fields.MoneyField(
                        blank=True, null=True, verbose_name="pinned first prize"
                    ),
                ),
                (
                    "last_prize",
                    tournaments.models.fields.MoneyField(
                        blank=True, null=True, verbose_name="pinned last prize"
                    ),
                ),
                (
                    "seat_value",
                    tournaments.models.fields.MoneyField(default=0, verbose_name="value of a seat"),
                ),
                (
                    "rounding_unit",
                    tournaments.models.fields.MoneyField(default=1, verbose_name="round prizes to"),
                ),
                ("weights", models.JSONField(blank=True, default=list)),
                ("grid", models.JSONField(blank=True, default=list)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "Not started"),
                            ("running", "In play"),
                            ("finished", "Finished"),
                            ("closed", "Books closed"),
                        ],
                        default="open",
                        editable=False,
                        max_length=10,
                    ),
                ),
                (
                    "registration",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("reopened", "Reopened"),
                            ("timed_out", "Closed by the clock"),
                            ("closed", "Closed"),
                        ],
                        default="open",
                        editable=False,
                        max_length=10,
                    ),
                ),
                (
                    "public_key",
                    models.CharField(
                        default=tournaments.models.tournament.new_public_key,
                        editable=False,
                        max_length=24,
                        unique=True,
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("published_at", models.DateTimeField(editable=False, null=True)),
                ("started_at", models.DateTimeField(editable=False, null=True)),
                ("finished_at", models.DateTimeField(editable=False, null=True)),
                ("revision", models.PositiveBigIntegerField(default=0, editable=False)),
                ("setup_revision", models.PositiveBigIntegerField(default=0, editable=False)),
                ("play_revision", models.PositiveBigIntegerField(default=0, editable=False)),
            ],
            options={
                "ordering": ["-id"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("fixed_fee__lte", models.F("buy_in"))),
                        name="fee_within_buy_in",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("starting_stack__gt", 0)), name="has_chips"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Table",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("closed_seats", models.JSONField(default=list)),
                (
                    "held",
                    models.BooleanField(default=False, verbose_name="kept open for late entries"),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tables",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Purchase",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField(verbose_name="receipt")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("entry", "Entry"),
                            ("reentry", "Re-entry"),
                            ("rebuy", "Rebuy"),
                            ("addon", "Add-on"),
                            ("dealer_addon", "Dealer add-on"),
                        ],
                        max_length=12,
                    ),
                ),
                ("price", tournaments.models.fields.MoneyField()),
                ("fee", tournaments.models.fields.MoneyField(default=0)),
                ("bounty", tournaments.models.fields.MoneyField(default=0)),
                ("charity", tournaments.models.fields.MoneyField(default=0)),
                ("staff", tournaments.models.fields.MoneyField(default=0)),
                ("chips", tournaments.models.fields.ChipsField()),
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
                (
                    "cashier",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="purchases",
                        to="tournaments.entry",
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="purchases",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="PayoutVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("is_projection", models.BooleanField()),
                ("entries", models.PositiveIntegerField()),
                ("pool", tournaments.models.fields.MoneyField()),
                (
                    "tiers",
                    models.JSONField(
                        help_text="[first place, last place, prize in minor units] a line"
                    ),
                ),
                ("seats", models.PositiveIntegerField(default=0)),
                ("warnings", models.JSONField(default=list)),
                ("reason", models.CharField(max_length=300)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="payout_versions",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="PayoutLine",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("place_from", models.PositiveIntegerField(verbose_name="from place")),
                ("place_to", models.PositiveIntegerField(verbose_name="to place")),
                (
                    "percent",
                    tournaments.models.fields.PercentField(
                        blank=True, decimal_places=8, max_digits=11, null=True
                    ),
                ),
                ("amount", tournaments.models.fields.MoneyField(blank=True, null=True)),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="payout_lines",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "ordering": ["place_from"],
            },
        ),
        migrations.CreateModel(
            name="Payment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField(verbose_name="slip")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("prize", "Prize"),
                            ("bounty", "Bounties"),
                            ("debt", "Purchase that was owed"),
                            ("method", "Way of paying corrected"),
                        ],
                        max_length=8,
                    ),
                ),
                ("amount", tournaments.models.fields.MoneyField()),
                ("incoming", models.BooleanField(default=False, verbose_name="from the player")),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("cash", "Cash"),
                            ("card", "Card"),
                            ("transfer", "Transfer"),
                            ("comp", "Comp"),
                            ("owed", "Still owed"),
                            ("ticket", "Seat or ticket"),
                        ],
                        default="cash",
                        max_length=8,
                    ),
                ),
                (
                    "was",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("cash", "Cash"),
                            ("card", "Card"),
                            ("transfer", "Transfer"),
                            ("comp", "Comp"),
                            ("owed", "Still owed"),
                        ],
                        max_length=8,
                        verbose_name="way of paying before",
                    ),
                ),
                ("place", models.PositiveIntegerField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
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
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="payments",
                        to="tournaments.entry",
                    ),
                ),
                (
                    "reverses",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reversal",
                        to="tournaments.payment",
                    ),
                ),
                (
                    "purchase",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="payments",
                        to="tournaments.purchase",
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="payments",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "ordering": ["number", "id"],
            },
        ),
        migrations.CreateModel(
            name="Level",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField()),
                ("small_blind", tournaments.models.fields.ChipsField(default=0)),
                ("big_blind", tournaments.models.fields.ChipsField(default=0)),
                ("ante", tournaments.models.fields.ChipsField(default=0)),
                ("minutes", models.PositiveSmallIntegerField(default=20)),
                ("is_break", models.BooleanField(default=False, verbose_name="break")),
                ("note", models.CharField(blank=True, max_length=120)),
                (
                    "colour_up",
                    tournaments.models.fields.ChipsField(default=0, verbose_name="colour up"),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="levels",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="Hand",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("order", models.PositiveIntegerField()),
                (
                    "hand_for_hand",
                    models.PositiveIntegerField(
                        null=True, verbose_name="number of the hand-for-hand deal"
                    ),
                ),
                ("ranked_by_table", models.BooleanField(default=False)),
                (
                    "tournament",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="hands",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "ordering": ["order"],
            },
        ),
        migrations.CreateModel(
            name="ExtraPrize",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("place", models.PositiveIntegerField()),
                ("description", models.CharField(max_length=120)),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="extra_prizes",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "verbose_name": "non-cash prize",
                "ordering": ["place", "id"],
            },
        ),
        migrations.AddField(
            model_name="entry",
            name="tournament",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="entries",
                to="tournaments.tournament",
            ),
        ),
        migrations.CreateModel(
            name="Elimination",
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
                        choices=[
                            ("knockout", "Knocked out"),
                            ("forfeit", "Forfeited"),
                            ("disqualified", "Disqualified"),
                        ],
                        default="knockout",
                        max_length=12,
                    ),
                ),
                (
                    "stack",
                    tournaments.models.fields.ChipsField(
                        null=True, verbose_name="stack at the start of the hand"
                    ),
                ),
                ("chips_removed", tournaments.models.fields.ChipsField(default=0)),
                ("table", models.PositiveIntegerField(null=True)),
                ("seat", models.PositiveSmallIntegerField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="elimination",
                        to="tournaments.entry",
                    ),
                ),
                (
                    "hand",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="eliminations",
                        to="tournaments.hand",
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="eliminations",
                        to="tournaments.tournament",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Clock",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField(default=0)),
                ("remaining_ms", models.PositiveBigIntegerField(default=0)),
                ("running_since", models.DateTimeField(null=True)),
                ("hand_for_hand", models.BooleanField(default=False)),
                ("hand_number", models.PositiveIntegerField(default=0)),
                ("message", models.CharField(blank=True, max_length=300)),
                ("redrawn_with", models.PositiveIntegerField(null=True)),
                (
                    "tournament",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="clock",
                        to="tournaments.tournament",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="CashCount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "opening_float",
                    tournaments.models.fields.MoneyField(
                        default=0, verbose_name="cash put in the box by the house"
                    ),
                ),
                (
                    "cash",
                    tournaments.models.fields.MoneyField(null=True, verbose_name="cash counted"),
                ),
                (
                    "chips",
                    tournaments.models.fields.ChipsField(null=True, verbose_name="chips counted"),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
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
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cash_counts",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="AuditLine",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("kind", models.CharField(max_length=40)),
                ("summary", models.TextField()),
                ("reason", models.CharField(blank=True, max_length=300)),
                ("undo", models.JSONField(null=True)),
                ("undone_at", models.DateTimeField(null=True)),
                (
                    "actor",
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
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="history",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Agreement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("left_to_play_for", tournaments.models.fields.MoneyField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("undone_at", models.DateTimeField(null=True)),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="agreements",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("token", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("kind", models.CharField(max_length=8)),
                (
                    "name",
                    models.CharField(
                        blank=True, help_text="Empty for pasted rows.", max_length=255
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("content", models.BinaryField()),
                (
                    "tournament",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tournaments.tournament",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Venue",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=120)),
                ("locale", models.CharField(default="en_US", max_length=20)),
                ("time_zone", models.CharField(default="UTC", max_length=64)),
                ("currency", models.CharField(default="USD", max_length=3)),
                (
                    "paper",
                    models.CharField(
                        choices=[("letter", "Letter"), ("a4", "A4")], default="letter", max_length=6
                    ),
                ),
                ("logo", models.BinaryField(blank=True, default=b"")),
                ("house_notes", models.TextField(blank=True)),
                (
                    "min_left_percent",
                    tournaments.models.fields.PercentField(
                        decimal_places=4,
                        default=0,
                        max_digits=7,
                        verbose_name="least share that a deal leaves to play for",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="one_venue")
                ],
            },
        ),
        migrations.CreateModel(
            name="Void",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.CharField(max_length=300)),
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
                        max_length=8,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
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
                    "purchase",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="void",
                        to="tournaments.purchase",
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="voids",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="AgreedPrize",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("amount", tournaments.models.fields.MoneyField()),
                ("chips", tournaments.models.fields.ChipsField()),
                (
                    "agreement",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="prizes",
                        to="tournaments.agreement",
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="agreed_prizes",
                        to="tournaments.entry",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("agreement", "entry"), name="one_prize_each")
                ],
            },
        ),
        migrations.CreateModel(
            name="Knockout",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="knockouts",
                        to="tournaments.entry",
                    ),
                ),
                (
                    "elimination",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="knockouts",
                        to="tournaments.elimination",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("elimination", "by"), name="one_share_each")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="player",
            index=models.Index(fields=["folded", "id"], name="player_search"),
        ),
        migrations.AddConstraint(
            model_name="table",
            constraint=models.UniqueConstraint(
                fields=("tournament", "number"), name="table_number"
            ),
        ),
        migrations.AddIndex(
            model_name="purchase",
            index=models.Index(fields=["tournament", "method"], name="purchase_method"),
        ),
        migrations.AddIndex(
            model_name="purchase",
            index=models.Index(
                fields=[
                    "tournament",
                    "kind",
                    "price",
                    "fee",
                    "bounty",
                    "charity",
                    "staff",
                    "chips",
                ],
                name="purchase_sums",
            ),
        ),
        migrations.AddConstraint(
            model_name="purchase",
            constraint=models.UniqueConstraint(
                fields=("tournament", "number"), name="receipt_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="purchase",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "price__gte",
                        django.db.models.expressions.CombinedExpression(
                            django.db.models.expressions.CombinedExpression(
                                django.db.models.expressions.CombinedExpression(
                                    models.F("fee"), "+", models.F("bounty")
                                ),
                                "+",
                                models.F("charity"),
                            ),
                            "+",
                            models.F("staff"),
                        ),
                    )
                ),
                name="parts_within_price",
            ),
        ),
        migrations.AddConstraint(
            model_name="payoutversion",
            constraint=models.UniqueConstraint(
                fields=("tournament", "number"), name="version_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="payment",
            constraint=models.UniqueConstraint(
                fields=("tournament", "number", "kind"), name="slip_line"
            ),
        ),
        migrations.AddConstraint(
            model_name="level",
            constraint=models.UniqueConstraint(
                fields=("tournament", "position"), name="level_position"
            ),
        ),
        migrations.AddIndex(
            model_name="hand",
            index=models.Index(fields=["tournament", "order"], name="hand_order"),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["player", "tournament", "number"], name="entry_of_player"),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["tournament", "status", "previous"], name="entry_counts"),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(
                fields=("tournament", "number"), name="entry_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status__in", ["active", "waiting"])),
                fields=("tournament", "player"),
                name="one_live_entry_a_player",
            ),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(
                fields=("tournament", "table", "seat"), name="one_player_a_seat"
            ),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("seat", None), ("table", None)),
                    models.Q(
                        ("seat__isnull", False), ("status", "active"), ("table__isnull", False)
                    ),
                    _connector="OR",
                ),
                name="only_players_in_play_sit",
            ),
        ),
        migrations.AddIndex(
            model_name="elimination",
            index=models.Index(fields=["tournament", "kind"], name="elimination_kind"),
        ),
        migrations.AddIndex(
            model_name="auditline",
            index=models.Index(fields=["tournament", "id"], name="history_of_event"),
        ),
    ]
