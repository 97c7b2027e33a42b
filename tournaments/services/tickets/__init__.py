"""A satellite's seats as tickets: issued, spent, passed on and bought back."""
