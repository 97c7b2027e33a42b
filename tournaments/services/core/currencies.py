"""Keeps each currency's decimal digits in the database, beside the amounts counted in them."""

from typing import Any

from django.db import DEFAULT_DB_ALIAS, DatabaseError
from django.db.backends.base.base import BaseDatabaseWrapper

from tournaments.models import Currency
from tournaments.rules import money
from tournaments.rules.errors import RuleError


def load_digits(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """Hands the stored digits to `rules.money`. It runs whenever a connection opens."""
    if connection.alias != DEFAULT_DB_ALIAS:
        return
    try:
        migrated = Currency._meta.db_table in connection.introspection.table_names()
        money.use_digits(_stored() if migrated else {})
    except DatabaseError:
        connection.close()  # Otherwise the next query would run with no digits loaded.
        raise


def store_digits(currency: str) -> None:
    """Call it before storing an amount in `currency`. The first call fixes the digits for good."""
    used = money.decimals(currency)
    row, _ = Currency.objects.get_or_create(code=currency, defaults={"digits": used})
    money.use_digits(_stored())
    if row.digits != used:
        raise RuleError(
            "currency_digits",
            f"{currency} is kept with {row.digits} decimals here, but the amounts were read "
            f"with {used}, so nothing was saved. Try again.",
        )


def _stored() -> dict[str, int]:
    return dict(Currency.objects.values_list("code", "digits"))
