"""Django imports this module at start-up. Importing each of these registers its admin pages."""

from importlib import import_module

for module in (
    "accounts.admin",
    "cash.admin",
    "entries.admin",
    "events.admin.events",
    "events.admin.history",
    "players.admin",
):
    import_module(f"tournaments.web.{module}")
