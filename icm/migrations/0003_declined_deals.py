from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("icm", "0002_house_rules"),
    ]

    operations = [
        migrations.AddField(
            model_name="deal",
            name="declined_at",
            field=models.DateTimeField(null=True),
        ),
    ]
