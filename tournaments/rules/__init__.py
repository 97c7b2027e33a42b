"""The arithmetic of a tournament, in plain Python: nothing here imports Django."""
