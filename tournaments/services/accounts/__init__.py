"""Staff accounts, signing in and the venue's settings."""
