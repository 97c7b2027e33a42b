"""Setting an event up, and moving it from stage to stage."""
