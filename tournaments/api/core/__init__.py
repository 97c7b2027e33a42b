"""What every API route shares: access, errors and paging."""
