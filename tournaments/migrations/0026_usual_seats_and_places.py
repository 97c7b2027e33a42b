from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0025_series")]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="paid_as_usual",
            field=models.BooleanField(default=False, verbose_name="the usual places paid"),
        ),
        migrations.AddField(
            model_name="tournament",
            name="seats_as_usual",
            field=models.BooleanField(default=False, verbose_name="the usual seats"),
        ),
    ]
