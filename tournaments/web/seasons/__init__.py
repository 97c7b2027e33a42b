"""Leagues: standings, the fund and the final."""
