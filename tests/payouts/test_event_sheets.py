import json
from datetime import UTC, datetime
from decimal import Decimal
from io import BytesIO

import pytest
import time_machine
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image
from pypdf import PdfReader

from tests.factories import enter, in_play, knock_out, make_event
from tests.payouts.test_tables import CLUB
from tournaments.models import Player, Venue
from tournaments.rules.blinds import BlindLevel
from tournaments.rules.payouts import PayoutPlan
from tournaments.services.events import lifecycle
from tournaments.services.floor import levels
from tournaments.services.payouts import prize_table

VENUE = {
    "name": "Riverbend <Card> Room",
    "paper": "a4",
    "time_zone": "America/Chicago",
    "locale": "en_US",
    "currency": "USD",
}
ORDINARY = {
    "starts_at": datetime(2027, 1, 9, 1, tzinfo=UTC),
    "buy_in": 110,
    "fixed_fee": 10,
    "guarantee": 5_000,
    "max_reentries": 2,
    "addon_price": 50,
    "notes": "No <phones> at the table.\nThe floor's word is final.",
}


def read(response):
    assert response["Content-Type"] == "application/pdf"
    pages = PdfReader(BytesIO(response.content)).pages
    return pages, " ".join(" ".join(page.extract_text() for page in pages).split())


def sheet(web, event, route="structure-sheet", **query):
    return read(web.get(reverse(route, args=[event.pk]), query))


def test_the_structure_sheet_has_all_that_a_player_needs(web):
    web.post("/venue/", VENUE)
    event = make_event(**ORDINARY, late_registration_level=1)
    rest = BlindLevel(minutes=10, is_break=True, colour_up=25)
    levels.set_levels(None, event, [BlindLevel(25, 50), rest, BlindLevel(100, 200, 200, 30)])
    with time_machine.travel(datetime(2027, 1, 2, 18, tzinfo=UTC)):
        lifecycle.publish(None, event)
    pages, text = sheet(web, event)
    for part in (
        "Riverbend <Card> Room Friday Freezeout Friday, January 8, 2027, 7:00 PM CST",
        "Buy-in $110 Guaranteed $5,000 Starting stack 10,000",
        "Prize pool $100 House fee $10 You pay $110",
        "Open until the end of the break after level 1.",
        "Re-entry 2 per player, at $110",
        "Add-on $50 for 10,000 chips",
        "$5,000 net prize pool, not counting any bounties",
        "1 25 / 50 – 20 7:00 PM Break, 10 min · 7:20 PM · colour up 25s and below",
        "Registration closes · 7:30 PM 2 100 / 200 200 30 7:30 PM",
        "Pool $5,000 $5,000 $7,500 $10,000",
        "Projection. Version 1, Jan 2, 2027, 12:00 PM CST.",
        "No <phones> at the table.",
    ):
        assert part in text
    assert pages[0]["/Annots"][0].get_object()["/A"]["/URI"].endswith(event.public_path)


@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize(
    "plan", [PayoutPlan(), PayoutPlan(mode="grid", grid=CLUB)], ids=["curve", "grid"]
)
def test_an_ordinary_event_fits_one_page(web, paper, plan):
    event = make_event(**ORDINARY)
    prize_table.set_plan(None, event, plan)
    pages, text = sheet(web, event, paper=paper)
    assert len(pages) == 1
    assert ("17–20 0.75%" in text) == bool(plan.grid)


def test_the_sheet_explains_every_format(web):
    event = make_event(
        bounty=25,
        progressive=True,
        entry_charity=15,
        charity_name="Food Bank",
        rake_percent=Decimal("2.5"),
        staff_percent=3,
        rebuy_price=40,
        rebuy_staff=5,
        dealer_addon_price=10,
        dealer_addon_chips=2_000,
        added_money=500,
        payout_mode="satellite",
        seat_value=1_100,
    )
    prize_table.set_extra_prizes(None, event, [(1, "A trophy")])
    _, text = sheet(web, event)
    for part in (
        "before deductions $60 Bounty $25 Food Bank $15 You pay $100",
        "$40 for 10,000 chips, unlimited, while registration is open. $5 goes to the staff.",
        "Dealer add-on $10 for 2,000 chips",
        "A knockout pays 50%",
        "keeps 2.5% of all sales, less bounties",
        "3% of the pool goes to the staff",
        "adds $500",
        "seat worth $1,100",
        "1st: A trophy",
    ):
        assert part in text


def test_the_longest_input_runs_over_pages_and_loses_nothing(web):
    event = make_event(name="W" * 120, notes="word\n" * 800, buy_in=10**10, starting_stack=10**12)
    levels.set_levels(None, event, [BlindLevel(10**12, 10**12, 10**12, note="N" * 120)] * 200)
    prize_table.set_extra_prizes(None, event, [(1, "M" * 120)] * 40)
    pages, text = sheet(web, event)
    assert text.count("word") == 800
    assert text.count("1st:") == 40
    assert text.count("1,000,000,000,000 / 1,000,000,000,000") == 200
    assert f"Page {len(pages)} of {len(pages)}" in text


def test_clock_times_follow_a_change_of_the_clocks(web):
    web.post("/venue/", VENUE | {"time_zone": "Europe/Berlin", "locale": "de_DE"})
    event = make_event(starts_at=datetime(2027, 3, 28, 0, 30, tzinfo=UTC), currency="EUR")
    levels.set_levels(None, event, [BlindLevel(500, 1_000, 0, 60)] * 2)
    _, text = sheet(web, event)
    assert "60 01:30 2 500 / 1.000 60 03:30" in text
    assert "100 €" in text


@pytest.mark.parametrize(("locale", "currency"), [("ja_JP", "JPY"), ("ko_KR", "KRW")])
def test_dates_and_currency_signs_print_in_a_locale_of_another_script(web, locale, currency):
    web.post("/venue/", VENUE | {"locale": locale})
    event = make_event(**ORDINARY, currency=currency)
    assert "Print-Warnings" not in web.get(reverse("structure-sheet", args=[event.pk]))


def test_the_public_sheet_opens_with_publishing(client, db):
    event = make_event()
    route = reverse("public-sheet", args=[event.public_key])
    assert client.get(route).status_code == 404
    lifecycle.publish(None, event)
    assert "Version 1" in read(client.get(route))[1]
    assert client.get(reverse("structure-sheet", args=[event.pk])).status_code == 302


def test_the_api_gives_the_sheet_to_a_client_that_asks_for_a_pdf(api):
    event = make_event()
    enter(event, 10)
    route = f"/api/v1/tournaments/{event.pk}/structure-sheet.pdf"
    assert "1 $650" in read(api.get(route, headers={"Accept": "application/pdf"}))[1]
    assert api.get(route, {"paper": "a9"}).json()["field"] == "paper"


def test_the_payout_sheet_lists_the_fixed_table(web):
    event, _ = in_play(10, paid_places=3)
    _, text = sheet(web, event, "payout-sheet")
    assert "Final. Version 1" in text
    assert "1 $500 50.00% +$200 $500 2 $300 30.00% +$100 $300 3 $200 20.00% $200" in text
    assert "Total $1,000" in text


def test_1500_different_prizes_print_cleanly(web):
    event = make_event(guarantee=sum(range(1, 1501)))
    enter(event, 1)
    event.payout_versions.create(
        number=1,
        is_projection=False,
        entries=1,
        pool=event.guarantee,
        tiers=[[place, place, (1501 - place) * 100] for place in range(1, 1501)],
    )
    type(event).objects.update(registration="closed")
    pages, text = sheet(web, event, "payout-sheet")
    assert text.count("Place Prize Of the pool") == len(pages)
    assert all(f" {place} ${1501 - place:,} " in text for place in range(1, 1501))
    assert "Total $1,125,750" in text


def test_results_print_names_as_typed_with_prizes_and_bounties(web):
    names = ["Al <Ace> Smith", "Νίκος Δοκιμή", "Иван Пробный", "Private Person"]
    event, entries = in_play(names, bounty=20, paid_places=2)
    Player.objects.filter(name=names[3]).update(nickname="Ghost", nickname_only=True)
    knock_out(event, *entries[:0:-1], by=entries[:1])
    _, text = sheet(web, event, "results-sheet")
    assert "Final results" in text
    assert "1 Al <Ace> Smith $208 $80 $288 2 Νίκος Δοκιμή $112 $112 3 Иван Пробный 4 Ghost" in text
    assert "Total $320 $80 $400" in text


def test_the_director_is_told_of_a_name_that_cannot_be_printed(web):
    event, _ = in_play(["試験 Lee", "Bo Sample"])
    response = web.get(reverse("results-sheet", args=[event.pk]))
    assert "試験 Lee" in json.loads(response["Print-Warnings"])[0]
    assert "No font has every character" in web.get(reverse("payouts", args=[event.pk])).text


def test_the_logo_is_printed_kept_and_removed(web):
    picture = BytesIO()
    Image.new("RGB", (80, 40), "red").save(picture, "JPEG")
    web.post("/venue/", VENUE | {"logo": SimpleUploadedFile("a.jpg", picture.getvalue())})
    web.post("/venue/", VENUE | {"name": "Renamed"})
    assert sheet(web, make_event())[0][0].images[0].image.size == (80, 40)
    assert web.get("/venue/logo.png")["Content-Type"] == "image/png"
    web.post("/venue/", VENUE | {"remove_logo": "on"})
    assert web.get("/venue/logo.png").status_code == 404


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ({"logo": SimpleUploadedFile("a.png", b"not a picture")}, "must be a whole PNG"),
        ({"time_zone": "../Mars"}, "is not a time zone"),
        ({"locale": "xx_YY"}, "is not a locale"),
        ({"currency": "coins"}, "is not a currency code"),
    ],
)
def test_bad_venue_settings_are_refused(web, bad, reason):
    assert reason in web.post("/venue/", VENUE | bad).text
    assert not Venue.objects.exists()
