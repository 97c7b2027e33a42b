"""For `python -m finaltable`, which works when the command is not on the PATH."""
