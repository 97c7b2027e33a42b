"""Forms that turn typed text into the values that services take."""
