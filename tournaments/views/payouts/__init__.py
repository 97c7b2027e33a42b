"""Pages for payouts, the planner and the printed sheets."""
