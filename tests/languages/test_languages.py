"""What players read is whole in every language, and what is stored or staff read stays English."""

import re
from datetime import timedelta
from string import Formatter

import pytest
import time_machine
from django.urls import reverse
from django.utils import timezone

from icm.services.deals import propose_deal
from tests.factories import in_play, knock_out, make_event, refused
from tests.flights.festivals import day_two, pdf_text, worked_example
from tests.languages.messages import marked, read
from tests.seasons.leagues import make_season
from tournaments.models import Purchase, Venue
from tournaments.models.purchases import METHOD_NAMES
from tournaments.printing.blocks import Blocks, Column, Row
from tournaments.printing.fonts import Fonts
from tournaments.rules import words
from tournaments.rules.money import format_money
from tournaments.rules.parsing import parse_amount
from tournaments.services.accounts import staff_accounts
from tournaments.services.accounts.venue import change_venue
from tournaments.services.cash import payments
from tournaments.services.events import lifecycle
from tournaments.services.play import stacks
from tournaments.web.core.labels import METHODS, SALES

OTHERS = words.languages()[1:]
# None of these is a word of German.
ENGLISH = re.compile(
    r"\b(the|of|and|for|until|each|players?|prizes?|seats?|table|place|left)\b", re.I
)
pytestmark = pytest.mark.django_db


def names_in(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def visible(html):
    return re.sub(r"<[^>]*>", " ", re.sub(r"<title>.*?</title>|Final Table", "", html))


@pytest.mark.parametrize("language", OTHERS)
def test_every_message_is_translated_with_the_same_blanks(language):
    catalogue, wanted = read(language), [message for message in marked() if message.id]
    assert len(wanted) > 500
    faults = []
    for message in wanted:
        found = catalogue.get(message.id, message.context)
        english = message.id[-1] if message.pluralizable else message.id
        forms = found and (found.string if message.pluralizable else [found.string])
        if (
            not forms
            or found.fuzzy
            or not all(f and names_in(f) == names_in(english) for f in forms)
        ):
            faults.append(english)
    assert not faults, f"Run “python -m tests.languages.messages {language}” and translate these."
    assert len(catalogue) == len(wanted)


def test_the_four_languages_are_there_and_every_stored_choice_has_a_label():
    assert OTHERS == ["de", "es", "fr", "pt_BR"]
    assert (METHOD_NAMES, dict(Purchase.Kind.choices)) == (METHODS, SALES)


@pytest.mark.parametrize(
    ("language", "places", "counts"),
    [
        ("en", "1st 2nd 21st", "0 players, 1 player, 2 players"),
        ("de", "1. 2. 21.", "0 Spieler, 1 Spieler, 2 Spieler"),
        ("es", "1.º 2.º 21.º", "0 jugadores, 1 jugador, 2 jugadores"),
        ("fr", "1er 2e 21e", "0 joueur, 1 joueur, 2 joueurs"),
        ("pt_BR", "1º 2º 21º", "0 jogador, 1 jogador, 2 jogadores"),
    ],
)
def test_ordinals_and_plurals(language, places, counts):
    with words.speaking(language):
        assert " ".join(map(words.ordinal, (1, 2, 21))) == places
        said = (words.tr_count("{count} player", "{count} players", n) for n in range(3))
        assert ", ".join(said) == counts


def test_a_new_language_is_one_file(tmp_path, monkeypatch):
    (tmp_path / "it.po").write_text('msgid "Break"\nmsgstr "Pausa"\n')
    monkeypatch.setattr(words, "CATALOGUES", tmp_path)
    monkeypatch.setattr(words, "languages", words.languages.__wrapped__)
    with words.speaking(words.language_of("it_CH")):
        assert words.tr("Break") == "Pausa"


@pytest.mark.parametrize(
    ("accepts", "tab"),
    [
        ("fr-CA,fr;q=0.9,en;q=0.8", "Mon siège"),
        ("en;q=0.3, es-MX;q=0.8", "Mi asiento"),
        ("pt-PT", "Meu lugar"),
        ("en-GB", "My seat"),
        ("ja", "Mein Platz"),
        ("", "Mein Platz"),
    ],
)
def test_a_phone_follows_its_browser_and_the_tv_its_venue(client, accepts, tab):
    change_venue(None, locale="de_DE")
    event, _ = in_play(3)
    lifecycle.publish(None, event)
    page, tv = (
        client.get(event.public_path + end, headers={"Accept-Language": accepts})
        for end in ("", "tv/")
    )
    assert (tab in page.text, "Accept-Language" in page["Vary"]) == (True, True)
    assert "Noch im Spiel" in tv.text


def test_polls_in_two_languages_do_not_mix(client):
    event, _ = in_play(3)
    lifecycle.publish(None, event)
    polls = [
        client.get(f"{event.public_path}state/?lang={name}") for name in ("de", "fr", "de", "xx")
    ]
    said = [poll.json()["state"]["figures"]["entries"] for poll in polls]
    assert said == ["von 3 Entries", "sur 3 entrées", "von 3 Entries", "of 3 entries"]


def test_nothing_that_a_german_venue_shows_players_has_english_in_it(web, client):
    change_venue(None, locale="de_DE", name="Spielhaus")
    extras = {"bounty": 10, "addon_price": 20, "rebuy_price": 30, "rake_percent": 5, "capacity": 9}
    season = make_season(name="Liga")
    event, entries = in_play(5, name="Abend", paid_places=4, season=season, guarantee=900, **extras)
    festival, *_ = worked_example(name="Fest")
    coming = make_event(name="Morgen", max_reentries=2, early_bonus_chips=500, late_stack=900)
    for entry in [*entries, *festival.entries.all()]:
        type(entry.player).objects.filter(pk=entry.player_id).update(name=f"Gast {entry.pk}")
    for one in (event, festival, coming):
        lifecycle.publish(None, one)
    knock_out(event, entries[4], entries[3], by=entries[:1])
    slip = payments.pay(None, entries[3])[0].number
    stacks.record_stacks(None, event, [(entry.pk, 10_000) for entry in entries[:3]])
    deal, day = propose_deal(None, event), day_two(festival)
    pages = [
        f"{one.screen_path}{tab}"
        for one in (event.current_flight, day, coming.current_flight)
        for tab in ("", "seats/", "chips/", "results/", "tv/")
    ]
    pages += [
        season.public_path,
        "/icm/?stacks=6+3+1&prizes=50+30&caller=1&shover=2",
        "/icm/?stacks=x",
        "/t/none/",
    ]
    found = {path: ENGLISH.findall(visible(client.get(path).text)) for path in pages}
    sheets = [
        "structure-sheet",
        "payout-sheet",
        "results-sheet",
        "seating-list",
        "chip-counts",
        "bag-tags",
    ]
    prints = [
        f"{one.get_absolute_url()}{name}.pdf"
        for one in (event.current_flight, day, coming.current_flight)
        for name in sheets
    ]
    prints += [
        reverse("receipt", args=[event.pk, event.purchases.first().pk]),
        reverse("slip", args=[event.pk, slip]),
        reverse("signing-sheet", args=[event.pk]),
        reverse("deal-agreement", args=[event.pk, deal.pk]),
        reverse("calculator-pdf") + "?stacks=6+3+1&prizes=50+30",
        f"{season.public_path}standings.pdf",
    ]
    found |= {path: ENGLISH.findall(visible(pdf_text(web.get(path)))) for path in prints}
    assert {path: english for path, english in found.items() if english} == {}
    assert (
        "Players left" in web.get(event.get_absolute_url(), headers={"Accept-Language": "de"}).text
    )


def test_what_a_players_visit_stores_is_english(client):
    event, _ = in_play(4, close=False, late_registration_level=1)
    lifecycle.publish(None, event)
    with time_machine.travel(timezone.now() + timedelta(hours=1)):
        client.get(event.public_path, headers={"Accept-Language": "de"})
    event.refresh_from_db()
    assert not event.registration_open
    assert event.history.first().summary == "Late registration ended"
    assert "rounded up" in event.payout_versions.first().projection["rule"]


@pytest.mark.parametrize(("locale", "paper"), [("es_ES", "a4"), ("es_MX", "letter")])
def test_the_first_run_takes_the_paper_from_the_locale(client, locale, paper):
    form = {"username": "dana", "time_zone": "UTC", "currency": "EUR", "locale": locale}
    form |= dict.fromkeys(["password", "password_again"], "a-long-test-password")
    client.post(reverse("welcome", args=[staff_accounts.issue()]), form)
    assert Venue.objects.get().paper == paper


def test_a_french_amount_stays_on_one_line_and_a_long_name_breaks_at_its_hyphen():
    blocks = Blocks(Fonts(), 130)
    row = Row(["Hohenzollern-Sigmaringen", format_money(1_219_250_50, "EUR", "fr_FR")], bold=True)
    (name, amount), _ = blocks._cells(row, [Column(""), Column("", 1, "right")], [90, 60])
    assert len(amount.blPara.lines) == 1
    assert [words for _, words in name.blPara.lines] == [["Hohenzollern-"], ["Sigmaringen"]]


@pytest.mark.parametrize(
    ("locale", "quoted"), [("de_DE", "„abc“"), ("fr_FR", "«\xa0abc\xa0»"), ("es_ES", "«abc»")]
)
def test_a_refusal_has_the_readers_own_quotes_and_decimal_mark(locale, quoted):
    with words.speaking(words.language_of(locale), locale):
        for typed, said in [("abc", quoted), ("5,5555", "5,5555")]:
            with refused(said):
                parse_amount(typed, "EUR", locale=locale)
