"""A player's record across events: history, merging and erasure."""
