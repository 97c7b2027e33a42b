"""Past results and events: The Tournament Director's files, and league spreadsheets."""
