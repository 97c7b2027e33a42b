"""Stored choices as players read them. Pass each to `tr`."""

from tournaments.rules.words import later

SALES = {
    "entry": later("Entry"),
    "reentry": later("Re-entry"),
    "rebuy": later("Rebuy"),
    "addon": later("Add-on"),
    "dealer_addon": later("Dealer add-on"),
    "late_bounty": later("Bounty"),
}
METHODS = {
    "cash": later("Cash"),
    "card": later("Card"),
    "transfer": later("Transfer"),
    "comp": later("Comp"),
    "owed": later("Still owed"),
    "ticket": later("Seat or ticket"),
}
