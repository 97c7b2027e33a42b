from django.conf import settings
from django.db import models
from django.utils import timezone


class IdempotencyKey(models.Model):
    """The first answer to a request, kept so that a repeat gets it again."""

    key = models.CharField(max_length=64, unique=True)
    fingerprint = models.CharField(max_length=64)
    status = models.PositiveSmallIntegerField(default=0)
    headers = models.JSONField(default=dict)
    body = models.BinaryField(default=b"")
    # What a redirect leaves for the next page to say, as [level, sentence] pairs.
    notices = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.key


class SignInLink(models.Model):
    """A one-time link. With no user, it creates the first account."""

    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return "One-time link"


class SecretKey(models.Model):
    """Lets every server process on one database read the others' sign-ins."""

    value = models.CharField(max_length=100)

    def __str__(self) -> str:
        return "Secret key"


class CacheEntry(models.Model):
    """The table behind Django's database cache, declared so that `migrate` makes it."""

    cache_key = models.CharField(max_length=255, primary_key=True)
    value = models.TextField()
    expires = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.cache_key
