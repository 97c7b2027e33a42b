"""Pages for the cash desk, receipts and the report."""
