"""The registration desk's buttons."""
