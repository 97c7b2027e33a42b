"""Pages for importing and exporting files."""
