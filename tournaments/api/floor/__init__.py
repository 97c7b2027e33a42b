"""API routes for the clock, levels and seats."""
