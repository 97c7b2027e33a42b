from django.db import migrations, models
from django.db.models import F, Q


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0027_host_who_plays"),
    ]

    operations = [
        migrations.RemoveConstraint(model_name="purchase", name="parts_within_price"),
        migrations.AddConstraint(
            model_name="purchase",
            constraint=models.CheckConstraint(
                name="parts_within_price",
                condition=Q(
                    price__gte=F("fee") + F("bounty") + F("charity") + F("staff") + F("fund")
                )
                | Q(kind="late_bounty", price=F("bounty"), fee=0, charity=0, staff=0),
            ),
        ),
    ]
