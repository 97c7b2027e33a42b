"""The console, eliminations and corrections."""
