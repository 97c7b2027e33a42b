"""Reads the environment variables that choose the database and the site's address."""

import os
from importlib.util import find_spec
from ipaddress import ip_address
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from tournaments.services.backups import wal

SQLITE = "django.db.backends.sqlite3"
POSTGRESQL = "django.db.backends.postgresql"


def embedded_database(home: Path) -> dict[str, Any]:
    return {
        "ENGINE": SQLITE,
        "NAME": home / "finaltable.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # Taking the write lock up front makes racing writers queue instead of failing.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": wal.PRAGMAS,
            "factory": wal.Connection,
        },
    }


def postgresql_database(url: str) -> dict[str, Any]:
    # The address holds a password, so no sentence repeats it.
    refusal = ImproperlyConfigured(
        "DATABASE_URL must look like postgres://USER:PASSWORD@HOST:5432/NAME, with any special "
        "character in the password percent-encoded. Unset it to use the built-in database."
    )
    try:
        database = dict(dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True))
    except ValueError:
        raise refusal from None
    if database.get("ENGINE") != POSTGRESQL or not database.get("NAME"):
        raise refusal
    if not find_spec("psycopg"):
        raise ImproperlyConfigured(
            "DATABASE_URL is set, but the PostgreSQL driver is missing. Install Final Table again "
            'with its "postgres" extra, or unset DATABASE_URL to use the built-in database.'
        )
    options: Any = database.setdefault("OPTIONS", {})
    options.setdefault("connect_timeout", 10)
    return database


def site_url() -> str:
    """Where other people reach this server, without a closing slash; empty if not given."""
    url = os.environ.get("FINALTABLE_URL", "").strip().rstrip("/").lower()
    try:
        parts = urlsplit(url)
        plain = parts.hostname and parts.port != 0 and not parts.username
        if not url or (plain and url in {f"http://{parts.netloc}", f"https://{parts.netloc}"}):
            return url
    except ValueError:
        pass
    raise ImproperlyConfigured(
        "FINALTABLE_URL must be an address with no path, like https://poker.example.com."
    )


def host_of(url: str) -> str:
    host = urlsplit(url).hostname or ""
    return f"[{host}]" if ":" in host else host


def proxy_address() -> str:
    try:
        return str(ip_address(os.environ.get("FINALTABLE_PROXY") or "127.0.0.1"))
    except ValueError:
        raise ImproperlyConfigured(
            "FINALTABLE_PROXY must be the IP address that the HTTPS proxy connects from."
        ) from None
