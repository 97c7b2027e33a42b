"""Flights, bags and the next day."""
