"""A final's stacks, and the next in rank taking an absent player's place."""

from decimal import Decimal
from io import BytesIO

import pytest
from pypdf import PdfReader

from tests.factories import knock_out, make_event, refused, undo_kind
from tests.seasons.leagues import make_season, play_night, player
from tournaments.services import undo
from tournaments.services.cash.report import report_of
from tournaments.services.core.conversation import listening
from tournaments.services.entries import registration, registration_window, voids
from tournaments.services.events import lifecycle
from tournaments.services.players import exclusions
from tournaments.services.seasons import finals, season_setup
from tournaments.services.seasons.finalists import final_notices, lineup_of
from tournaments.services.seasons.replacements import replace_finalist

pytestmark = pytest.mark.django_db
AT_FIRST = [("Ann", 7_400), ("Bo", 7_250), ("Cy", 7_100)]


@pytest.fixture
def final():
    season = make_season()
    play_night(season, ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"])
    terms = finals.FinalTerms(3, 6_500, Decimal(150), buy_in=10_00)
    return finals.create_final(None, season, terms)


def lineup(final):
    return [(str(one.entry.player), one.chips) for one in lineup_of(final)]


def entry(final, name):
    return final.entries.filter(player=player(name)).last()


def test_setting_up_does_not_list_stacks_without_their_players():
    season = make_season()
    play_night(season, ["Ann", "Bo", "Cy"])
    with listening() as said:
        finals.create_final(None, season, finals.FinalTerms(3, 6_500, Decimal(150), buy_in=10_00))
    assert said.messages == ["$30 is owed."]


def test_each_stack_is_on_the_console_the_seating_list_and_the_phone(final, web, client):
    lifecycle.publish(None, final)
    for started in (False, True):
        if started:
            lifecycle.start(None, final)
        pages = [
            web.get(final.get_absolute_url()).text,
            web.get(f"/admin/tournaments/tournament/{final.pk}/run/").text,
            client.get(f"/t/{final.public_key}/seats/").text,
        ]
        for by in ("name", "table"):
            sheet = web.get(f"/events/{final.pk}/seating-list.pdf?by={by}").content
            pages.append(PdfReader(BytesIO(sheet)).pages[0].extract_text())
        assert all(f"{chips:,}" in page for page in pages for _, chips in AT_FIRST)


def test_the_next_in_rank_takes_the_seat_with_their_own_stack(final):
    lifecycle.start(None, final)
    ann = entry(final, "Ann")
    di = replace_finalist(None, ann)
    assert lineup(final) == [*AT_FIRST[1:], ("Di", 6_950)]
    assert (di.seat_label, final_notices(final.season_id)) == (ann.seat_label, [])
    report = report_of(final)
    assert (report.prize_pool, report.difference) == (30_00, 0)
    with refused("already been replaced"):
        replace_finalist(None, ann)

    first = final.history.get(kind="replace_finalist")
    replace_finalist(None, di)
    assert lineup(final)[-1] == ("Ed", 6_800)
    with refused("Di has been replaced since"):
        undo.undo(None, first)
    for _ in range(2):
        undo_kind(final, "replace_finalist")
    assert (lineup(final), entry(final, "Ann").seat_label) == (AT_FIRST, ann.seat_label)
    assert str(replace_finalist(None, entry(final, "Bo")).player) == "Di"


def test_a_tie_is_for_the_director_and_the_excluded_are_passed_over(final, api):
    exclusions.exclude(None, player("Di"), "house")
    season_setup.adjust_points(None, final.season, player("Flo"), Decimal(1), "Dealt")
    cy = entry(final, "Cy")
    voids.void_entry(None, cy, "Not coming")
    at = f"/api/v1/entries/{cy.pk}/replace/"
    assert "Choose Ed or Flo" in api.post(at).data["detail"]
    assert "not next in rank" in api.post(at, {"player": player("Di").pk}).data["detail"]
    assert api.post(at, {"player": player("Flo").pk}).data["chips"] == 6_800
    listed = api.get(f"/api/v1/tournaments/{final.pk}/finalists/").data["results"]
    assert [(one["name"], one["rank"]) for one in listed] == [("Ann", 1), ("Bo", 2), ("Flo", 5)]
    undo_kind(final, "replace_finalist")
    assert lineup(final) == AT_FIRST[:2]


def test_a_change_in_the_standings_names_the_replacement_too(final):
    replace_finalist(None, entry(final, "Ann"))
    season_setup.adjust_points(None, final.season, player("Di"), Decimal("-1.5"), "Late")
    assert final_notices(final.season_id) == [
        "Di replaced a finalist, but Ed now ranks higher.",
        f"Di has 6,950 chips in {final}, but is now due 6,725.",
    ]


def test_nobody_is_replaced_once_out_or_outside_a_final(final):
    other = registration.register(None, make_event(), player("Ann"))
    with refused("not the final"):
        replace_finalist(None, other)
    with refused("just changed"):
        replace_finalist(None, entry(final, "Ann"), seen="1:1")
    lifecycle.start(None, final)
    knock_out(final, entry(final, "Cy"))
    with refused("is out of the final"):
        replace_finalist(None, entry(final, "Cy"))
    registration_window.close_registration(None, final)
    with refused("Registration is closed"):
        replace_finalist(None, entry(final, "Ann"))
