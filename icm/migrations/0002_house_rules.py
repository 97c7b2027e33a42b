from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("icm", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="deal",
            name="play_on",
            field=models.BooleanField(default=False),
        ),
    ]
