"""Importing players, levels and payouts from a file."""
