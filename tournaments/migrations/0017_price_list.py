from typing import Any

from django.db import migrations, models

from tournaments.models.fields import ChipsField, MoneyField, PercentField
from tournaments.models.row_order import RevisionField

COLUMNS = ("price", "chips", "charity", "staff", "sizes")
MOVED = [f"{kind}_{column}" for kind in ("rebuy", "addon") for column in COLUMNS]
MOVED += ["dealer_addon_price", "dealer_addon_chips"]
KINDS = {"rebuy": "rebuy", "addon": "add-on", "dealer_addon": "dealer add-on"}


def move_prices_into_rows(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    events = apps.get_model("tournaments", "Tournament").objects.using(alias)
    prices = apps.get_model("tournaments", "Price").objects.using(alias)
    for old in list(events.values("pk", *MOVED)):
        old["dealer_addon_staff"] = old["dealer_addon_price"]
        for kind in KINDS:
            price, chips, charity, staff, sizes = (old.get(f"{kind}_{name}", 0) for name in COLUMNS)
            if not (price or chips):
                continue
            for size in [{"price": price, "chips": chips}, *(sizes or [])]:
                prices.create(
                    tournament_id=old["pk"],
                    kind=kind,
                    price=size["price"],
                    chips=size["chips"],
                    charity=charity * size["price"] // (price or 1),
                    staff=staff * size["price"] // (price or 1),
                )
    events.filter(pk__in=prices.values("tournament")).update(has_prices=True)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0016_held_tickets_and_finals")]

    operations = [
        migrations.AddField("elimination", "revision", RevisionField(editable=False, null=True)),
        migrations.AddField(
            "purchase", "head_from", models.PositiveBigIntegerField(default=0, editable=False)
        ),
        migrations.AddField("purchase", "knockout", models.JSONField(editable=False, null=True)),
        migrations.AddField(
            "tournament", "has_prices", models.BooleanField(default=False, editable=False)
        ),
        migrations.AddField(
            "tournament",
            "max_extras",
            models.PositiveIntegerField(
                "rebuys and add-ons together", blank=True, default=None, null=True
            ),
        ),
        migrations.AddField(
            "tournament",
            "season_fund_percent",
            PercentField("to the season’s fund from every purchase", default=0),
        ),
        migrations.CreateModel(
            name="Price",
            fields=[
                (
                    "id",
                    models.BigAutoField("ID", auto_created=True, primary_key=True, serialize=False),
                ),
                ("kind", models.CharField(choices=list(KINDS.items()), max_length=12)),
                ("from_purchase", models.PositiveIntegerField(default=1)),
                ("price", MoneyField()),
                ("chips", ChipsField()),
                ("fee", MoneyField(default=0)),
                ("bounty", MoneyField(default=0)),
                ("charity", MoneyField(default=0)),
                ("staff", MoneyField(default=0)),
                (
                    "tournament",
                    models.ForeignKey(
                        "tournaments.tournament", models.CASCADE, related_name="prices"
                    ),
                ),
            ],
            options={"ordering": ["id"]},
        ),
        migrations.RunPython(move_prices_into_rows, migrations.RunPython.noop),
        *(migrations.RemoveField("tournament", name) for name in MOVED),
    ]
