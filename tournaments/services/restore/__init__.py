"""Putting a backup back, while what has been ended since stays ended."""
