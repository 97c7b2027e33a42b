"""Results as rows, and the seasons that they count in."""
