"""Paying winners, the ledger and the end-of-night report."""
