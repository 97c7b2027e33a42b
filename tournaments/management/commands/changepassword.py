import getpass
from typing import Any

from django.contrib.auth.management.commands import changepassword
from django.core.management import CommandParser
from rest_framework.authtoken.models import Token

from tournaments.services.accounts import staff_accounts
from tournaments.services.core import history


class Command(changepassword.Command):
    help = "Set a new password for an account."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--revoke-token", action="store_true", help="Also revoke the account's API token."
        )

    def handle(self, *args: Any, **options: Any) -> str:
        done = super().handle(*args, **options)
        username = options["username"] or getpass.getuser()
        # A restore reads this history line to tell which password is the newer.
        history.record(
            None, None, staff_accounts.SET_PASSWORD, f"Set a new password for {username}"
        )
        token = Token.objects.filter(user__username=username).first()
        if token is None:
            return str(done)
        if not options["revoke_token"]:
            return f"{done}\nIts API token still works. --revoke-token revokes that too."
        staff_accounts.revoke_token(None, token.user)
        return f"{done}\nIts API token is revoked."
