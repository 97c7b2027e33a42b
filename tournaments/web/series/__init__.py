"""Events that repeat: their dates, and changes that reach the later nights."""
