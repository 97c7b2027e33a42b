"""Pages for signing in, staff accounts and the venue."""
