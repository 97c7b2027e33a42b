"""Setting an event up and moving it through its stages."""
