"""Standings and nights as tables, charts and text to share."""
