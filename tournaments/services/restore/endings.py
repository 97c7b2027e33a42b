"""What a restore must know of a database: its accounts, links, exclusions and erased people."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import DatabaseError
from django.db.backends.base.base import BaseDatabaseWrapper

from tournaments.rules.names import ERASED
from tournaments.services.accounts import staff_accounts as staff
from tournaments.services.backups import backup_rows
from tournaments.services.records.erased_text import searched_columns

Row = dict[str, Any]
ACCOUNT_ACTIONS = (staff.CHANGE_ACCOUNT, staff.SET_PASSWORD, staff.MAKE_TOKEN, staff.REVOKE_TOKEN)
WHAT_TO_CHECK = (
    "Check what has happened since {when}: record any exclusions and erase any players again, and "
    "under Staff deactivate people who have left, set changed passwords and revoke API tokens."
)


@dataclass
class Endings:
    players: dict[int, Row]
    exclusions: list[Row]
    # Each with its "roles" and its "token" too.
    accounts: list[Row]
    account_lines: list[Row]
    last_action_at: datetime | None
    # By column and then by row, the values from which an erasure has taken something.
    erased_text: dict[Any, dict[Any, Any]]
    unpublished_keys: list[str]
    links: list[Row]
    # None if the venue was never saved, or could not be read.
    has_public_page: bool | None


def read(database: BaseDatabaseWrapper) -> Endings:
    """Reads a database by the models that it has, so it may be of any release, or half upgraded."""
    models = {model._meta.label: model for model in backup_rows.models_in(database)}

    def table(label: str) -> Any:
        return models[label]._base_manager.using(database.alias).order_by("pk")

    def rows(label: str) -> list[Row]:
        return list(table(label).values()) if label in models else []

    roles = defaultdict(set)
    for account_id, role in table("auth.User_groups").values_list("user", "group__name"):
        roles[account_id].add(role)
    tokens = {token["user_id"]: token for token in rows("authtoken.Token")}
    accounts = [
        account | {"roles": roles[account["id"]], "token": tokens.get(account["id"])}
        for account in rows("auth.User")
    ]
    lines, last, erased, unpublished = [], None, {}, []
    # The history only says which side changed an account last, so damage to it stops nothing.
    with suppress(DatabaseError):
        history = table("tournaments.AuditLine")
        theirs = history.filter(kind__in=[action.kind for action in ACCOUNT_ACTIONS])
        lines = list(theirs.values("at", "kind", "summary", "actor__username"))
        last = history.exclude(kind="restore").values_list("at", flat=True).last()
    # The same goes for the events and their text.
    with suppress(DatabaseError):
        events = rows("tournaments.Tournament")
        unpublished = [event["public_key"] for event in events if not event["published_at"]]
        for column in searched_columns():
            label, name = column.model._meta.label, column.name
            if hasattr(models.get(label), name):
                found = table(label).filter(**{f"{name}__icontains": ERASED})
                erased[column] = dict(found.values_list("pk", name))
    has_public_page = None
    with suppress(DatabaseError):
        for venue in rows("tournaments.Venue"):
            has_public_page = venue.get("has_public_page")
    players = {player["id"]: player for player in rows("tournaments.Player")}
    exclusions = rows("tournaments.Exclusion")
    links = rows("tournaments.PersonalLink")
    return Endings(
        players,
        exclusions,
        accounts,
        lines,
        last,
        erased,
        unpublished,
        links,
        has_public_page,
    )
