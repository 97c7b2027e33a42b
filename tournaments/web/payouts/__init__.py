"""Payout tables, the planner and the sheets that show them."""
