"""A restore leaves accounts as they were last set: active or not, role, password and token."""

from collections.abc import Sequence

from django.contrib.auth.models import Group, User
from django.db import connection
from rest_framework.authtoken.models import Token

from tournaments.models import AuditLine
from tournaments.services.accounts import staff_accounts as staff
from tournaments.services.core.actions import Action
from tournaments.services.restore import endings
from tournaments.services.restore.endings import Endings, Row

_STANDING = ("is_active", "is_staff", "is_superuser")
_DETAILS = ("username", "first_name", "last_name", "email", "date_joined", "password")


def carry_accounts(present: Endings) -> list[str]:
    """Applies the present accounts to the backup's working copy, and says what that changed."""
    backup = endings.read(connection)
    saved = {_identity(account): account for account in backup.accounts}
    if saved and saved.keys().isdisjoint(map(_identity, present.accounts)):
        return [
            "The backup is from another installation, so its own accounts replace those here.",
            endings.WHAT_TO_CHECK.format(when="the backup was made"),
        ]
    order, said = _Order(present, backup), []
    for account in present.accounts:
        name = account["username"]
        if was := saved.get(_identity(account)):
            if changes := _bring_up_to_date(account, was, order):
                said.append(f"The account {name} {' and '.join(changes)}.")
        elif User.objects.filter(username__iexact=name).exists():
            said.append(f"The backup has another account called {name}. Check it under Staff.")
        else:
            _add(account)
            said.append(f"The account {name}, which the backup lacks, is kept as it was.")
    # With these lines, a later restore can still tell which side is the newer.
    actors = dict(User.objects.values_list("username", "pk"))
    for line in order.only_present:
        details = {name: line[name] for name in ("at", "kind", "summary")}
        AuditLine.objects.create(actor_id=actors.get(line["actor__username"]), **details)
    if present.accounts and not staff.directors().exists():
        said.append("No director is left. Start the server: it prints a link that adds one.")
    return said


class _Order:
    """Tells which side changed an account last. A backup from another laptop can be the newer."""

    def __init__(self, present: Endings, backup: Endings) -> None:
        self.only_present = _lacking(backup, present.account_lines)
        self.only_backup = _lacking(present, backup.account_lines)
        self.backup_went_on = (
            present.last_action_at is not None
            and present.last_action_at != backup.last_action_at
            and AuditLine.objects.filter(at=present.last_action_at).exists()
        )

    def present_is_newer(self, name: str, *actions: Action) -> bool:
        here = [line["at"] for line in self.only_present if _is_about(line, name, actions)]
        there = [line["at"] for line in self.only_backup if _is_about(line, name, actions)]
        if here and there:
            return max(here) >= max(there)
        if here or there:
            return bool(here)
        # Some of Django's own commands change an account and leave no line.
        return not self.backup_went_on


def _bring_up_to_date(account: Row, was: Row, order: _Order) -> list[str]:
    user, name, changes = User.objects.get(pk=was["id"]), account["username"], []
    if order.present_is_newer(name, staff.CHANGE_ACCOUNT):
        if account["is_active"] != was["is_active"]:
            changes.append("stays active" if account["is_active"] else "stays deactivated")
        if (account["roles"], account["is_superuser"]) != (was["roles"], was["is_superuser"]):
            changes.append("keeps its newer role")
        _set_standing(user, account)
    if account["password"] != was["password"] and order.present_is_newer(name, staff.SET_PASSWORD):
        user.password = account["password"]
        changes.append("keeps its newer password")
    user.save()
    token = was["token"]
    if order.present_is_newer(name, staff.MAKE_TOKEN, staff.REVOKE_TOKEN):
        token = account["token"]
    if not user.is_active:
        token = None
    if _key(token) != _key(was["token"]):
        _set_token(user, token)
        changes.append("keeps its newer API token" if token else "has no API token any more")
    return changes


def _add(account: Row) -> None:
    """Adds an account. A deactivated one is added too, or a later restore would revive it."""
    user = User.objects.create(**{name: account[name] for name in _DETAILS})
    _set_standing(user, account)
    user.save()
    _set_token(user, account["token"])


def _set_standing(user: User, account: Row) -> None:
    for name in _STANDING:
        setattr(user, name, account[name])
    user.groups.set([Group.objects.get_or_create(name=role)[0] for role in account["roles"]])


def _set_token(user: User, token: Row | None) -> None:
    Token.objects.filter(user=user).delete()
    if token:
        Token.objects.create(user=user, key=token["key"])


def _key(token: Row | None) -> str:
    return token["key"] if token else ""


def _identity(account: Row) -> tuple[object, ...]:
    """What identifies an account. An id does not: an earlier restore may have reused it."""
    return account["username"], account["date_joined"]


def _lacking(side: Endings, lines: list[Row]) -> list[Row]:
    known = {(line["at"], line["kind"]) for line in side.account_lines}
    return [line for line in lines if (line["at"], line["kind"]) not in known]


def _is_about(line: Row, name: str, actions: Sequence[Action]) -> bool:
    """Whether a history line is about this account. Its name comes last, or after "Made"."""
    words = line["summary"].split()
    if line["kind"] not in {action.kind for action in actions} or words[0] == "Renamed":
        return False
    is_role = line["kind"] == staff.CHANGE_ACCOUNT.kind and words[0] == "Made"
    return name == (words[1] if is_role else words[-1])
