"""The sets of people that the tables of routes are written in."""

NOBODY = set()
DIRECTOR = {"Director"}
DESK = DIRECTOR | {"Cashier"}
FLOOR = DIRECTOR | {"Floor"}
STAFF = DESK | FLOOR
SIGNED_IN = STAFF | {"no role"}
ANYONE = SIGNED_IN | {"stranger"}
