"""Staff accounts, their roles, passwords and API tokens, and one-time sign-in links.

`serve` prints such a link, so that no installation needs a default password.
"""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from axes.utils import reset as forget_failed_sign_ins
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import Group, User
from django.contrib.auth.password_validation import validate_password
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from rest_framework.authtoken.models import Token

from tournaments.models import SecretKey, SignInLink, Venue
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.names import clean_text
from tournaments.services.core import history
from tournaments.services.core.actions import Action
from tournaments.services.core.roles import ROLES, Actor, Duty, require
from tournaments.services.core.row_locks import locked
from tournaments.services.core.shown import refuse_unless_as_shown

ADD_ACCOUNT = Action("account_added", Duty.DIRECT)
CHANGE_ACCOUNT = Action("account_changed", Duty.DIRECT)
SET_PASSWORD = Action("password_set", None)
MAKE_TOKEN = Action("token_made", Duty.DIRECT)
REVOKE_TOKEN = Action("token_revoked", None)


DIRECTOR = "Director"
LIFETIME = timedelta(hours=24)
DEMO_USERNAME = "demo"


def directors() -> QuerySet[User]:
    return User.objects.filter(Q(is_superuser=True) | Q(groups__name=DIRECTOR), is_active=True)


def role_of(account: User) -> str:
    if account.is_superuser:
        return DIRECTOR
    held = {group.name for group in account.groups.all()}
    return next((role for role in ROLES if role in held), "")


@contextmanager
def changing_staff(actor: Actor) -> Iterator[None]:
    """Runs staff changes one at a time, so that two directors cannot each remove the other."""
    require(actor, Duty.DIRECT)
    with transaction.atomic():
        locked(Group.objects.all()).get_or_create(name=DIRECTOR)
        yield


def add_account(
    actor: Actor, username: str, password: str | None, role: str, full_name: str = ""
) -> User:
    """Adds an account. With no password, only a one-time link can sign it in."""
    with changing_staff(actor):
        account = User(username=_free_username(username), is_staff=True)
        account.first_name = clean_text(full_name, "full_name")
        _set_password(account, password)
        account.save()
        _set_role(account, role)
        history.record(actor, None, ADD_ACCOUNT, f"Added {account} as {role.lower()}")
        return account


def edit_account(actor: Actor, account: User, role: str, full_name: str) -> None:
    with changing_staff(actor):
        refuse_unless_as_shown(actor)
        account.refresh_from_db()
        before = role_of(account)
        account.first_name, account.last_name = clean_text(full_name, "full_name"), ""
        account.is_superuser = account.is_superuser and role == DIRECTOR
        account.save(update_fields=["first_name", "last_name", "is_superuser"])
        _set_role(account, role)
        _keep_a_director(account)
        summary = f"Renamed {account}" if role == before else f"Made {account} {role.lower()}"
        history.record(actor, None, CHANGE_ACCOUNT, summary)


def set_active(actor: Actor, account: User, active: bool) -> None:
    """Deactivates or reactivates an account. None is deleted, since the history names them."""
    with changing_staff(actor):
        # Reactivating also signs the account out, in case it was switched off in some other way
        # that left its sessions alive.
        if User.objects.filter(pk=account.pk, is_active=not active).update(is_active=active):
            _sign_out(account)
        _keep_a_director(account)
        if not active:
            Token.objects.filter(user=account).delete()
        summary = f"{'Reactivated' if active else 'Deactivated'} {account}"
        history.record(actor, None, CHANGE_ACCOUNT, summary)
    account.is_active = active


def set_password(actor: Actor, account: User, password: str, *, revoke: bool = False) -> None:
    """Signs the account out everywhere, and lifts a lock-out. `revoke` ends its API token too."""
    if actor != account:
        require(actor, Duty.DIRECT)
    _set_password(account, password)
    with transaction.atomic():
        account.save(update_fields=["password"])
        forget_failed_sign_ins(username=account.username)
        history.record(actor, None, SET_PASSWORD, f"Set a new password for {account}")
        if revoke:
            _revoke(actor, account)


def make_token(actor: Actor, account: User) -> str:
    """Makes an API token. The account's earlier token stops working."""
    with changing_staff(actor):
        if not User.objects.filter(pk=account.pk, is_active=True).exists():
            raise RuleError("deactivated", f"{account} is deactivated. Reactivate it first.")
        Token.objects.filter(user=account).delete()
        history.record(actor, None, MAKE_TOKEN, f"Made an API token for {account}")
        return Token.objects.create(user=account).key


def revoke_token(actor: Actor, account: User) -> None:
    with changing_staff(actor):
        _revoke(actor, account)


def has_token(account: User) -> bool:
    return Token.objects.filter(user=account).exists()


def shared_secret_key() -> str:
    key, _ = SecretKey.objects.get_or_create(pk=1, defaults={"value": secrets.token_urlsafe(50)})
    return key.value


def _revoke(actor: Actor, account: User) -> None:
    if Token.objects.filter(user=account).delete()[0]:
        history.record(actor, None, REVOKE_TOKEN, f"Revoked the API token of {account}")


def _sign_out(account: User) -> None:
    SignInLink.objects.filter(user=account).delete()
    for session in list(Session.objects.all()):
        if session.get_decoded().get(SESSION_KEY) == str(account.pk):
            session.delete()


def _free_username(username: str) -> str:
    username = User.normalize_username(clean_text(username, "username", required=True))
    try:
        User._meta.get_field("username").run_validators(username)
    except ValidationError as error:
        raise invalid(
            "username", "A username has no spaces: only letters, digits and . _ - @ +"
        ) from error
    if User.objects.filter(username__iexact=username).exists():
        raise invalid("username", f"There is already an account called {username}.")
    return username


def _set_password(account: User, password: str | None) -> None:
    if password is not None:
        try:
            validate_password(password, account)
        except ValidationError as error:
            raise invalid("password", " ".join(error.messages)) from error
    account.set_password(password)


def _set_role(account: User, role: str) -> None:
    if role not in ROLES:
        raise invalid("role", f"Choose a role: {', '.join(ROLES)}.")
    account.groups.set([Group.objects.get_or_create(name=role)[0]])


def _keep_a_director(account: User) -> None:
    if not directors().exists():
        raise RuleError(
            "last_director", f"{account} is the only director. Make someone else a director first."
        )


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
    return not directors().exists()


def create_first_account(token: str, username: str, password: str, **venue: str) -> User:
    """Spends the link to make the first director. `venue` holds checked venue settings."""
    with changing_staff(None):
        if find(token).user:
            raise _spent()
        SignInLink.objects.filter(user=None).delete()
        Venue.objects.update_or_create(pk=1, defaults=venue)
        return add_account(None, username, password, DIRECTOR)


def demo_director() -> User:
    if director := directors().order_by("pk").first():
        return director
    return add_account(None, DEMO_USERNAME, None, DIRECTOR, "Demo Director")


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _spent() -> RuleError:
    return RuleError(
        "link_spent",
        "This link has been used or has expired. Sign in with your password, or start the server "
        "again: it prints a new link when one is needed.",
    )
