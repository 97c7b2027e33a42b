"""Importing a module registers its pages."""

from tournaments.admin import accounts, cash, events, players, records

__all__ = ["accounts", "cash", "events", "players", "records"]
