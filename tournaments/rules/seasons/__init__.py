"""Points for a night, and the standings that they make."""
