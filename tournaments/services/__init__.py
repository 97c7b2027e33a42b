"""Every write goes through a service, whether it comes from the console, admin or API."""
