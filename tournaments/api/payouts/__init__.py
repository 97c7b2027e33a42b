"""API routes for the pool, payouts and the planner."""
