"""Seasons and their history. The console and the admin frame the same pages."""
