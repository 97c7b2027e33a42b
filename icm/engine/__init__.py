"""The arithmetic of equity and deals, in Python and NumPy: nothing here imports Django."""
