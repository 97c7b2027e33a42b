"""Whether a request comes from someone who is signed in, decided before Django serves it.

This only chooses the queue that a request waits in. Django still decides what it may do.
"""

import time
from collections.abc import Mapping
from typing import NamedTuple

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import Error, close_old_connections
from django.http import parse_cookie
from rest_framework.authtoken.models import Token

from tournaments.rules.errors import RuleError

REMEMBERED_SECONDS = 60
MOST_REMEMBERED = 1_000


class Credentials(NamedTuple):
    session: str
    token: str

    @classmethod
    def of(cls, headers: Mapping[str, str]) -> "Credentials":
        """From headers as waitress names them."""
        session = parse_cookie(headers.get("COOKIE", "")).get(settings.SESSION_COOKIE_NAME, "")
        scheme, _, token = " ".join(headers.get("AUTHORIZATION", "").split()).partition(" ")
        return cls(session, token if scheme.lower() == "token" else "")


class SignedIn:
    """Remembers real credentials for a minute, so that a desk seldom waits for the look-up."""

    def __init__(self) -> None:
        self._until: dict[Credentials, float] = {}

    def remembers(self, credentials: Credentials) -> bool:
        return time.monotonic() < self._until.get(credentials, 0)

    def look_up(self, credentials: Credentials) -> bool:
        if not _are_real(credentials):
            return False
        if len(self._until) >= MOST_REMEMBERED:
            self._until.clear()
        self._until[credentials] = time.monotonic() + REMEMBERED_SECONDS
        return True


def _are_real(credentials: Credentials) -> bool:
    session, token = credentials
    try:
        close_old_connections()
        if token and Token.objects.filter(key=token, user__is_active=True).exists():
            return True
        return bool(session) and SESSION_KEY in SessionStore(session)
    except (Error, RuleError):
        # Django meets the same fault when it serves the request, and explains it.
        return False
    finally:
        close_old_connections()
