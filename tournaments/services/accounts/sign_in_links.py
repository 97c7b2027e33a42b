"""The one-time links that `serve` prints, in place of a default password."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from tournaments.models import SignInLink, Venue
from tournaments.rules.errors import RuleError
from tournaments.services.accounts import staff_accounts

LIFETIME = timedelta(hours=24)
DEMO_USERNAME = "demo"


def issue(user: User | None = None) -> str:
    SignInLink.objects.filter(expires_at__lte=timezone.now()).delete()
    token = secrets.token_urlsafe(24)
    SignInLink.objects.create(
        digest=_digest(token), user=user, expires_at=timezone.now() + LIFETIME
    )
    return token


def find(token: str) -> SignInLink:
    link = SignInLink.objects.filter(digest=_digest(token), expires_at__gt=timezone.now()).first()
    if link is None or not (link.user.is_active if link.user else needs_first_account()):
        raise _spent()
    return link


def spend(link: SignInLink) -> None:
    # Of two requests racing with one link, only one deletes the row.
    if not SignInLink.objects.filter(pk=link.pk).delete()[0]:
        raise _spent()


def needs_first_account() -> bool:
    return not staff_accounts.directors().exists()


def create_first_account(token: str, username: str, password: str, **venue: str) -> User:
    """`venue` holds the checked name, locale, paper, time zone and currency."""
    with staff_accounts.changing_staff(None):
        if find(token).user:
            raise _spent()
        SignInLink.objects.filter(user=None).delete()
        Venue.objects.update_or_create(pk=1, defaults=venue)
        return staff_accounts.add_account(None, username, password, staff_accounts.DIRECTOR)


def demo_director() -> User:
    if director := staff_accounts.directors().order_by("pk").first():
        return director
    return staff_accounts.add_account(
        None, DEMO_USERNAME, None, staff_accounts.DIRECTOR, "Demo Director"
    )


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _spent() -> RuleError:
    return RuleError(
        "link_spent",
        "This link has been used or has expired. Sign in with your password, or start the server "
        "again: it prints a new link when one is needed.",
    )
