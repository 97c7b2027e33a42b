"""Importing a module registers its pages."""

from tournaments.admin import accounts

__all__ = ["accounts"]
