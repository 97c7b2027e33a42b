"""What every service shares: actions, roles, the lock and the history."""
