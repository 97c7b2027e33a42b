"""People: their records and exclusions."""
