"""Pages for the clock, levels and tables, the TV and players' phones."""
