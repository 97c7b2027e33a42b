from typing import Any

from django.db import migrations, models


def end_hands_before_deals(apps: Any, schema_editor: Any) -> None:
    """A player who went out after a deal must not tie with one who went out before it."""
    database = schema_editor.connection.alias
    deals = apps.get_model("tournaments", "Agreement").objects.using(database)
    all_hands = apps.get_model("tournaments", "Hand").objects.using(database)
    for deal in deals.filter(undone_at=None):
        players = deal.prizes.values("entry")
        hands = all_hands.filter(tournament=deal.tournament_id)
        for pk in list(hands.filter(hand_for_hand__isnull=False).values_list("pk", flat=True)):
            hand = hands.get(pk=pk)
            if not hand.eliminations.exclude(entry__in=players).exists():
                continue
            hands.filter(pk=pk).update(ended=True)
            after = hand.eliminations.filter(entry__in=players)
            if after.exists():
                hands.filter(order__gt=hand.order).update(order=models.F("order") + 1)
                later = hands.create(
                    tournament_id=hand.tournament_id,
                    order=hand.order + 1,
                    hand_for_hand=hand.hand_for_hand,
                    ranked_by_table=hand.ranked_by_table,
                )
                after.update(hand=later)


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0005_row_order_and_counts"),
    ]

    operations = [
        migrations.AddField(
            model_name="clock",
            name="paused_before_hands",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="clock",
            name="seen_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="entry",
            name="called_at",
            field=models.DateTimeField(null=True, verbose_name="given a seat as an alternate"),
        ),
        migrations.AddField(
            model_name="hand",
            name="ended",
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name="hand",
            index=models.Index(fields=["tournament", "hand_for_hand"], name="hand_being_played"),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("called_at__isnull", False)),
                fields=["tournament", "called_at"],
                name="entry_called",
            ),
        ),
        migrations.RunPython(end_hands_before_deals, migrations.RunPython.noop),
    ]
