"""Importing a module registers its pages."""

from tournaments.admin import accounts, events, records

__all__ = ["accounts", "events", "records"]
