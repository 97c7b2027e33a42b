"""Who is coming: reservations, personal links, and newcomers who ask for a place."""
