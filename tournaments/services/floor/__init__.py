"""The clock, the blind levels and the seats."""
