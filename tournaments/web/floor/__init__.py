"""The clock, levels and seats."""
