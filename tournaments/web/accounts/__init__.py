"""Signing in, staff, the venue and its backups."""
