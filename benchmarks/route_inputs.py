"""What a request needs that its route and its page do not say: addresses, typing and API bodies.

Each table is keyed by the end of a route, and gives values for a scene. Add a line here when
`benchmarks.routes` says that a route is not covered.
"""

import re
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from benchmarks.html_forms import Press
from benchmarks.venue import PASSWORD, Scene, past_results
from tournaments.models import Tournament

Values = dict[str, Any] | Callable[[Scene], dict[str, Any]]
TDT = Path(__file__).parent.parent / "tests/seasons/files/made_up_3_7.tdt"
NOT_FOLLOWED = r"admin/\w+/\w+/$|sign-in|help"  # each filter of a list is the same route again
# These are for the last few players, and refuse a large field.
FINAL_TABLE_ONLY = r"deals/(custom|save)/|deal/make/|/saves/"
MOST_AT_A_FINAL_TABLE = 9
NO_NEW_BUTTONS = r"^(api|t|s)/|\.|/(state|pulse|tv)/$|<object_id>/(history/|delete/)?$"
REASON = {"reason": "A sample reason"}


def year(scene: Scene) -> dict[str, Any]:
    today = timezone.now().date()
    return {"first": today - timedelta(days=364), "last": today + timedelta(days=1)}


def player_list(scene: Scene) -> dict[str, Any]:
    names = [player.name for player in scene["players"] + scene["newcomers"]]
    return {"file": ("players.csv", "\n".join(["Name", *names, "Orla Venn"]).encode())}


def past_night(scene: Scene) -> dict[str, Any]:
    file = ("past.csv", past_results(scene["players"], "2021-01-05"))
    return {"file": file, "season": scene["season_id"]}


def even_stacks(scene: Scene, most: int | None = None) -> dict[str, Any]:
    chips = scene["chips"] // len(scene["playing"])
    return {"stacks": [{"entry": pk, "chips": chips} for pk in scene["playing"][:most]]}


def newcomer(scene: Scene) -> dict[str, Any]:
    return {"player": scene["newcomers"][0].pk}


PARTS: dict[str, Values] = {
    "": {"number": 1, "kind": "players", "what": "plan", "file_format": "xlsx", "name": "entries"},
    "welcome/<token>/": lambda s: {"token": s["welcome"]},
    "progress/": {"token": uuid4()},
    "<name>.md": {"name": "files"},
    "<name>.png": {"name": "clock"},
    "planner/<what>.<file_format>": {"file_format": "pdf"},
    "standings.<file_format>": {"file_format": "pdf"},
    "finalists/": lambda s: {"event_id": s["final"]},
    "replace-finalist/": lambda s: {"event_id": s["final"]},
    "entries/<entry_id>/replace/": lambda s: {"entry_id": s["finalist"]},
    "restore/": lambda s: {"entry_id": s["entries"][-1]},
    "reorder/": lambda s: {"entry_id": s["entries"][-1]},
    "knocked-out-by/": lambda s: {"entry_id": s["entries"][-1]},
    "swap-with-winner/": lambda s: {"entry_id": s["entries"][1]},
    "entries/<entry_id>/void/": lambda s: {"entry_id": s["playing"][-2]},
    "repeat/": lambda s: {"event_id": s["dated_event"]},
    "series-change/": lambda s: {"event_id": s["changed_night"]},
    "erase/": lambda s: {"player_id": s["veteran"]},
    "exclusions/": lambda s: {"player_id": s["excluded"]},
    "backups/<name>": lambda s: {"name": s["backup"]},
    "api/v1/nights/<night_id>/": lambda s: {"night_id": s["imported_night"]},
    "r/<content_type_id>/<object_id>/": lambda s: {
        "content_type_id": ContentType.objects.get_for_model(Tournament).pk,
        "object_id": s["event_id"],
    },
}
QUERIES: dict[str, Values] = {
    "coming/": lambda s: {"q": s["newcomers"][0].name},
    "takings/": year,
    "takings.<file_format>": year,
    "<series_id>/move/": lambda s: {"date": s["series_date"]},
    "wins/": year,
    "wins.<file_format>": year,
    "find/": lambda s: {"q": s["newcomers"][0].name},
    "merge/": lambda s: {"duplicate": s["newcomers"][0].pk},
}
ADDRESSES = {
    "admin/(?P<app_label>auth|tournaments|icm)/$": "/admin/tournaments/",
    "admin/(?P<url>.*)$": "/admin/tournaments",
}
API_BODIES: dict[str, Values] = {
    "blind-structures/generate/": {"players": 100, "stack": 20_000, "minutes": 300},
    "chip-plan/": {"chips": [{"value": 25, "count": 9_000}], "players": 10, "stack": 5_000},
    "chip-case/": {"chips": [{"value": 25, "count": 900}]},
    "qualify/": {"chips": 50_000},
    "forfeit/": {"chips": 5_000, **REASON},
    "disqualify/": {"chips": 5_000, **REASON},
    "knocked-out-by/": lambda s: {"by": s["entries"][1:2]},
    "pin/": {"pinned": True},
    "penalties/": {"kind": "rounds", "count": 2, **REASON},
    "reorder/": lambda s: {"other": s["entries"][-15], "ahead": True},
    "<entry_id>/seat/": lambda s: {"table": _another_table(s), "seat": 1, "swap": True},
    **dict.fromkeys(["void/", "lift/", "cancel/", "buy-back/"], REASON),
    **dict.fromkeys(["reopen-registration/", "reopen-books/"], REASON),
    "flights/<flight_id>/": {"name": "Day 1C"},
    "flights/": {"name": "Day 1C", "advance_percent": "20"},
    "bag/": even_stacks,
    "stacks/": even_stacks,
    "v1/tables/": {"tables": list(range(1, 800))},
    "<flight_id>/tables/": lambda s: {"tables": s["tables"]},
    "icm/": {"stacks": [5_000, 3_000, 2_000], "prizes": ["500", "300", "200"]},
    "imports/<kind>/": player_list,
    "imports/<kind>/preview/": player_list,
    "imports/event/": {"file": ("night.tdt", TDT.read_bytes())},
    "imports/history/": past_night,
    "imports/history/preview/": past_night,
    "nights/<night_id>/": {"multiplier": "2"},
    "planner/": {"entrants": 120, "buy_in": "100"},
    "players/": {"name": "Orla Venn"},
    "players/<player_id>/": {"name": "Orla Venn"},
    "exclusions/": {"kind": "self", "until": "2099-01-01"},
    "merge/": lambda s: {"duplicate": s["newcomers"][0].pk},
    "method/": {"method": "card"},
    "win-thresholds/": {"currency": "USD", "amount": "600"},
    "seasons/": {"name": "Next season", "formula": "n - r + 1"},
    "seasons/<season_id>/": {"best": 30},
    "adjustments/": lambda s: {"player": s["player_id"], "points": "5", **REASON},
    "final/": {"top": 9, "base_stack": 10_000, "from_fund": "0"},
    "dues/": lambda s: {"player": s["player_id"]},
    "fund-payments/": lambda s: {"player": s["player_id"], "amount": "10"},
    "v1/series/": lambda s: {"tournament": s["dated_event"], "rule": "FREQ=WEEKLY"},
    "series/<series_id>/": {"weeks_ahead": 5},
    "<series_id>/skip/": lambda s: {"date": s["series_date"]},
    "<series_id>/restore/": lambda s: {"date": s["skipped_date"]},
    "<series_id>/move/": lambda s: {"date": s["series_date"], "starts_at": "2069-01-01T19:00"},
    "series-change/": {"later": True},
    "pass/": lambda s: newcomer(s) | REASON,
    "tournaments/": {"name": "Next night", "buy_in": "100", "starting_stack": 10_000},
    "tournaments/<event_id>/": {"name": "Another name"},
    "add-time/": {"seconds": 60},
    "hand-for-hand/": {"on": True},
    "message/": {"message": "Dinner is served"},
    "counts/": {"cash": "100"},
    "donations/": {"amount": "5"},
    "eliminations/": lambda s: {"out": [{"entry": s["playing"][-1], "by": s["playing"][:1]}]},
    "entries/": newcomer,
    "reservations/": newcomer,
    "reservations/many/": lambda s: {"players": [player.pk for player in s["newcomers"]]},
    "reservations/<reservation_id>/cancel/": {},
    "envelopes/": lambda s: {"amounts": ["50"] * len(s["entries"])},
    "finish-time/": {"minutes": 180},
    "levels/": {
        "levels": [
            {"small_blind": n * 50, "big_blind": n * 100, "minutes": 20} for n in range(1, 21)
        ]
    },
    "payouts/tickets/": {"way": "house"},
    "payouts/": {"percentages": ["50", "30", "20"]},
    "purchases/": lambda s: {"entries": s["playing"], "kind": "addon"},
    "regulars/": lambda s: {"players": [player.pk for player in s["newcomers"]]},
    "saves/": {"place": 4, "amount": "100"},
    "close-seat/": {"seat": 9},
}
# For any form, by the name of a field that is empty.
USUAL_TYPING = {"reason": "A sample reason", "name": "Orla Venn"}
NEW_PASSWORD = {"password": "another-long-password", "password_again": "another-long-password"}
NEW_NAME = {"name": "New name"}
NEW_EVENT = {"buy_in": "100", "starting_stack": "10000"}
TYPING: dict[str, Values] = {
    "sign-in/": {"username": "director", "password": PASSWORD},
    "password/": {"current": PASSWORD, **NEW_PASSWORD},
    "password_change/": {"current": PASSWORD, **NEW_PASSWORD},
    "staff/": {"username": "another", "role": ..., **NEW_PASSWORD},
    "events/new/": NEW_EVENT,
    "tournament/add/": NEW_EVENT,
    "settings/": NEW_NAME,
    "edit/": NEW_NAME,
    "venue/": NEW_NAME,
    "<object_id>/change/": NEW_NAME,
    "files/": player_list,
    "import/": player_list,
    "imports/event/": API_BODIES["imports/event/"],
    "imports/history/": past_night,
    "screens/": lambda s: {"code": s["tv_code"]},
    "exclusions/": API_BODIES["exclusions/"],
    "adjustments/": API_BODIES["adjustments/"],
    "replace-finalist/": {"entry": ...},
    "fund/": API_BODIES["fund-payments/"],
    "use/": {"event": ...},
    "method/": {"method": "card"},
    "wins/threshold/": {"currency": "USD", "amount": "600"},
    "cash/report/": {"cash": "100"},
    "save/make/": {"amount": "100"},
    "balance/accept/": {"entry": ..., "seat": ...},
    "donate/": {"amount": "5"},
    "donations/record/": {"amount": "5"},
    "extras/": {"place": "2", "description": "Medal"},
    "<event_id>/sell/": {"entry": ...},
    "sell/chosen/": {"entry": ...},
    "<event_id>/eliminate/": lambda s: {
        "out": s["playing"][-1],
        f"by-{s['playing'][-1]}": s["playing"][0],
    },
    "regulars/": {"player": ...},
    "regulars/register/": {"player": ...},
    "stacks/": lambda s: {f"stack-{pk}": "9000" for pk in s["playing"]},
    "qualify/": lambda s: {f"stack-{pk}": "50000" for pk in s["playing"][:1]},
    "bags/": lambda s: {f"bag-{pk}": "50000" for pk in s["playing"]},
    "tables/move/": lambda s: {"table": _another_table(s), "seat": 1, "swap": "yes"},
    "tables/break/": lambda s: {"table": s["tables"][-1]},
}
# Forms that no page shows until something else has been stored or typed.
UNPROMPTED: dict[str, Values] = {
    "series-change/": {"later": "yes", "seen": "1"},
    "levels/shorten/": {"minutes": "10"},
}
_NEVER_ALLOWED = r"admin/(tournaments|icm|auth)/\w+/(add|<object_id>/delete)/|admin/autocomplete/"


def _another_table(scene: Scene) -> int:
    """A move within a table takes fewer queries, so the random draw must not decide which it is."""
    return max(set(scene["tables"]) - {scene.get("table")}, default=1)


def _look_up(table: dict[str, Values], route: str, scene: Scene) -> dict[str, Any] | None:
    """The line with the longest ending. None if there is none, or if the scene does not suit it."""
    endings = [ending for ending in table if ending and f"/{route}".endswith(f"/{ending}")]
    if not endings:
        return None
    values = table[max(endings, key=len)]
    try:
        return values(scene) if callable(values) else values
    except (LookupError, ZeroDivisionError):
        return None


def suits(route: str, scene: Scene) -> bool:
    is_final_table = 1 < len(scene["playing"]) <= MOST_AT_A_FINAL_TABLE
    return is_final_table or not re.search(FINAL_TABLE_ONLY, route)


def address(route: str, scene: Scene) -> str | None:
    if route in ADDRESSES:
        return ADDRESSES[route]
    parts = scene | PARTS[""] | (_look_up(PARTS, route, scene) or {})
    if match := re.match(r"admin/(\w+)/(\w+)/<object_id>", route):
        rows = apps.get_model(*match.groups()).objects
        own = {"tournament": scene["event_id"], "player": scene["player_id"]}
        parts["object_id"] = own.get(match[2]) or rows.earliest("pk").pk
    try:
        path = "/" + re.sub(r"<(\w+)>", lambda part: str(parts[part[1]]), route)
    except KeyError:
        return None  # such as the token of an upload, which the walk reaches by uploading
    query = _look_up(QUERIES, route, scene)
    return f"{path}?{urlencode(query, doseq=True)}" if query else path


def api_body(method: str, route: str, scene: Scene) -> dict[str, Any]:
    return {} if method == "DELETE" else _look_up(API_BODIES, route, scene) or {}


def unprompted(route: str, scene: Scene) -> dict[str, Any] | None:
    return _look_up(UNPROMPTED, route, scene)


def typed_in(route: str, press: Press, scene: Scene) -> dict[str, Any]:
    """A value of `...` picks the first choice that the field offers."""
    fields: dict[str, Any] = dict(press.fields)
    fields |= {name: text for name, text in USUAL_TYPING.items() if fields.get(name) == [""]}
    for name, value in (_look_up(TYPING, route, scene) or {}).items():
        fields[name] = press.choices.get(name, [])[:1] if value is ... else value
    return fields


def with_files(fields: dict[str, Any]) -> dict[str, Any]:
    files = {name: value for name, value in fields.items() if isinstance(value, tuple)}
    return fields | {name: SimpleUploadedFile(*file) for name, file in files.items()}


def usual_refusals(route: str) -> set[int]:
    """The admin makes pages to add and delete rows that nobody may add or delete."""
    return {403} if re.fullmatch(_NEVER_ALLOWED, route) else set()
