"""The cash desk, the report and the takings."""
