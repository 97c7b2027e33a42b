"""The part of `route_access.py` for seasons and festivals, whose pages the admin shares."""

from tests.roles import ANYONE, DESK, DIRECTOR, FLOOR, STAFF

SERIES = {
    **{
        f"{side}{name}": who
        for side in ("", "admin:")
        for name, who in {
            "series": (STAFF, DIRECTOR),
            "repeat-event": DIRECTOR,
            "series-change": DIRECTOR,
            "skip-date": DIRECTOR,
            "restore-date": DIRECTOR,
            "move-date": DIRECTOR,
            "end-series": DIRECTOR,
        }.items()
    },
    "api/v1/series/": (STAFF, DIRECTOR),
    **{
        f"api/v1/series/<series_id>/{rest}": (STAFF, DIRECTOR)
        for rest in ("", "events/", "skip/", "restore/", "move/", "end/")
    },
    "api/v1/tournaments/<event_id>/series-change/": (STAFF, DIRECTOR),
}
SEASONS = {
    **SERIES,
    **{
        f"{side}{name}": who
        for side in ("", "admin:")
        for name, who in {
            "seasons": STAFF,
            "season": STAFF,
            "night": (STAFF, DIRECTOR),
            "new-season": DIRECTOR,
            "season-settings": DIRECTOR,
            "delete-season": DIRECTOR,
            "add-night": DIRECTOR,
            "season-final": DIRECTOR,
            "adjust-points": DIRECTOR,
            "remove-adjustment": DIRECTOR,
            "pay-from-fund": DIRECTOR,
            "undo-fund-payment": DIRECTOR,
            "season-dues": DESK,
            "take-dues": DESK,
            "refund-dues": DESK,
            "replace-finalist": DIRECTOR,
            "import-history": DIRECTOR,
            "history-preview": DIRECTOR,
            "take-out-history": DIRECTOR,
            "event-from-file": DIRECTOR,
        }.items()
    },
    "points-preview": DIRECTOR,
    "night-picture": STAFF,
    "public-season": ANYONE,
    "standings-file": ANYONE,
    "public-night": ANYONE,
    "public-night-picture": ANYONE,
    "api/v1/seasons/": (STAFF, DIRECTOR),
    **{
        f"api/v1/seasons/<season_id>/{rest}": (STAFF, DIRECTOR)
        for rest in (
            *("", "standings/", "standings.<file_format>", "text/", "outlook/", "nights/"),
            *("adjustments/", "adjustments/<row_id>/", "fund-payments/<row_id>/undo/", "final/"),
        )
    },
    "api/v1/seasons/<season_id>/fund-payments/": (DESK, DIRECTOR),
    "api/v1/seasons/<season_id>/dues/": DESK,
    "api/v1/seasons/<season_id>/dues/<row_id>/undo/": DESK,
    "api/v1/tournaments/<event_id>/finalists/": STAFF,
    "api/v1/entries/<entry_id>/replace/": DIRECTOR,
    "api/v1/nights/<night_id>/": DIRECTOR,
    "api/v1/nights/<night_id>/text/": STAFF,
    "api/v1/imports/history/": DIRECTOR,
    "api/v1/imports/history/preview/": DIRECTOR,
    "api/v1/imports/history/<row_id>/": DIRECTOR,
    "api/v1/imports/event/": DIRECTOR,
}

FESTIVALS = {
    **{
        f"{side}{name}": who
        for side in ("", "admin:")
        for who, names in [
            (STAFF, "flights envelopes room"),
            (FLOOR, "next-day bags pot-winners qualify swap-winner"),
            (DESK, "tickets ticket exclusions takings"),
            (DIRECTOR, "add-flight flight-settings remove-flight type-envelopes change-ticket"),
            (DIRECTOR, "lift-exclusion player-exclusions"),
        ]
        for name in names.split()
    },
    "give-tables": FLOOR,
    "takings-file": DESK,
    **dict.fromkeys(["bag-tags", "chip-counts", "draw-envelope"], STAFF),
    **dict.fromkeys(["public-counts", "public-draw", "public-bounties"], ANYONE),
    **{
        f"api/v1/{path}": who
        for path, who in {
            "tournaments/<event_id>/flights/": (STAFF, DIRECTOR),
            "tournaments/<event_id>/next-day/": FLOOR,
            "entries/<entry_id>/knocked-out-by/": FLOOR,
            "entries/<entry_id>/swap-with-winner/": FLOOR,
            "tournaments/<event_id>/envelopes/": (STAFF, DIRECTOR),
            "tournaments/<event_id>/envelopes/due/": STAFF,
            "flights/<flight_id>/": (STAFF, DIRECTOR),
            "flights/<flight_id>/draw-seats/": FLOOR,
            "flights/<flight_id>/start/": FLOOR,
            "flights/<flight_id>/close-registration/": DESK,
            "flights/<flight_id>/reopen-registration/": DIRECTOR,
            "flights/<flight_id>/tables/": FLOOR,
            "flights/<flight_id>/bag/": (STAFF, FLOOR),
            "flights/<flight_id>/bag-tags.pdf": STAFF,
            "flights/<flight_id>/chip-counts.pdf": STAFF,
            "entries/<entry_id>/draw/": STAFF,
            "tables/": (STAFF, DIRECTOR),
            "tickets/": DESK,
            "tickets/<ticket_id>/pass/": DIRECTOR,
            "tickets/<ticket_id>/buy-back/": DIRECTOR,
            "players/<player_id>/exclusions/": DIRECTOR,
            "exclusions/<exclusion_id>/lift/": DIRECTOR,
            "takings/": DESK,
            "takings.<file_format>": DESK,
        }.items()
    },
}

THE_ROOM = {
    **dict.fromkeys(["public-site", "admin:public-site", "api/v1/site.zip"], DIRECTOR),
    **dict.fromkeys(["screens", "change-screen", "admin:screens", "admin:change-screen"], STAFF),
    **dict.fromkeys(
        ["new-tv", "tv-in-capitals", "paired-tv", "paired-tv-state", "public-tv-state"], ANYONE
    ),
    **dict.fromkeys(["public-qr", "venue-page", "venue-qr", "installation"], ANYONE),
    **dict.fromkeys(["help", "help-page", "help-picture"], ANYONE),
    "card-state": STAFF,
    "open-to-room": DIRECTOR,
}

THE_HOUSE = {
    **dict.fromkeys(["saved-structures", "admin:saved-structures", "admin:venue"], DIRECTOR),
    **dict.fromkeys(["admin:staff", "admin:staff-account", "admin:house-structures"], DIRECTOR),
    **{f"admin:{verb}house-structure": DIRECTOR for verb in ("", "new-", "delete-")},
    **dict.fromkeys(["apply-house-structure", "admin:apply-house-structure"], DIRECTOR),
    "admin:order": FLOOR,
}
