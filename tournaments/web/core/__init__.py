"""What every way in shares: frames, base forms, API plumbing and middleware."""
