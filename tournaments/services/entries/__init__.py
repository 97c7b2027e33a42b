"""Registration, rebuys, add-ons and voids."""
