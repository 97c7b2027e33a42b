"""The ways in, by subject: the console, the admin, the API and the printed sheets."""
