"""Pages for an event's flights, and for bagging."""
