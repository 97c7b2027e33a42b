"""API routes for the cash desk."""
