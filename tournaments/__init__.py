"""Everything in a tournament up to its result."""
