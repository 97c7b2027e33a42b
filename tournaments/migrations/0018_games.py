from django.db import migrations, models

import tournaments.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0017_price_list"),
    ]

    operations = [
        migrations.AddField(
            model_name="clock",
            name="game_turn",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="level",
            name="ante_from",
            field=models.CharField(
                blank=True,
                choices=[
                    ("big_blind", "Big blind"),
                    ("button", "Button"),
                    ("everyone", "Everyone"),
                ],
                default="",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="level",
            name="betting",
            field=models.CharField(
                blank=True,
                choices=[("no_limit", "No-limit"), ("pot_limit", "Pot-limit"), ("limit", "Limit")],
                default="",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="level",
            name="big_bet",
            field=tournaments.models.fields.ChipsField(default=0),
        ),
        migrations.AddField(
            model_name="level",
            name="bring_in",
            field=tournaments.models.fields.ChipsField(default=0, verbose_name="bring-in"),
        ),
        migrations.AddField(
            model_name="level",
            name="game",
            field=models.CharField(blank=True, default="", max_length=200),
        ),
        migrations.AddField(
            model_name="level",
            name="no_limit_ante",
            field=tournaments.models.fields.ChipsField(default=0, verbose_name="no-limit ante"),
        ),
        migrations.AddField(
            model_name="level",
            name="no_limit_big_blind",
            field=tournaments.models.fields.ChipsField(
                default=0, verbose_name="no-limit big blind"
            ),
        ),
        migrations.AddField(
            model_name="level",
            name="no_limit_small_blind",
            field=tournaments.models.fields.ChipsField(
                default=0, verbose_name="no-limit small blind"
            ),
        ),
        migrations.AddField(
            model_name="level",
            name="small_bet",
            field=tournaments.models.fields.ChipsField(default=0),
        ),
        migrations.AddField(
            model_name="savedstructure",
            name="game",
            field=models.CharField(blank=True, default="", max_length=200),
        ),
        # Nobody said what the existing events play, so only new ones get the usual game.
        migrations.AddField(
            model_name="tournament",
            name="game",
            field=models.CharField(blank=True, default="", max_length=200),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="game",
            field=models.CharField(blank=True, default="No-Limit Hold'em", max_length=200),
        ),
        migrations.AddField(
            model_name="tournament",
            name="hands_per_game",
            field=models.PositiveIntegerField(
                blank=True, default=None, null=True, verbose_name="hands of each game in a mix"
            ),
        ),
    ]
