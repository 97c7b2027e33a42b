"""Django imports this module at start-up. Importing each of these registers its admin pages."""

from importlib import import_module

for module in (
    "accounts.admin",
    "cash.admin",
    "events.admin.events",
    "players.admin",
    "play.admin.records",
):
    import_module(f"tournaments.web.{module}")
