"""Seasons, standings and past results."""
