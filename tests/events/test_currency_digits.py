"""An amount stays the same whatever a later Babel says about its currency."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from babel import numbers
from django.core.management import call_command
from django.db import connection

from tests.factories import enter, make_event, refused, undo_last
from tournaments.models import Currency, Tournament
from tournaments.rules import money
from tournaments.services.events import event_setup

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_backups_yet")]
RELEASED = Path(__file__).parents[1] / "releases" / "1.0.0.sqlite3.gz"


@pytest.fixture
def install_babel(monkeypatch):
    """install_babel(HUF=0) is a restart under a Babel that reports those digits."""
    real = numbers.get_currency_precision

    def install(**digits):
        monkeypatch.setattr(numbers, "get_currency_precision", lambda c: digits.get(c, real(c)))
        money.use_digits({})
        connection.close()
        connection.ensure_connection()

    yield install
    money.use_digits({})


def buy_in(event_id):
    event = Tournament.objects.get(pk=event_id)
    return money.money_string(event.buy_in, event.currency)


@pytest.mark.parametrize(
    ("currency", "price", "before", "after", "shown"),
    [("HUF", 20_000, 2, 0, "20000.00"), ("RSD", 5_000, 0, 2, "5000")],
)
def test_an_upgrade_changes_no_amount(
    install_babel, api, web, currency, price, before, after, shown
):
    install_babel(**{currency: before})
    event = make_event(currency=currency, buy_in=price)
    enter(event, 1)
    install_babel(**{currency: after})
    assert api.get(f"/api/v1/tournaments/{event.pk}/pool/").json()["gross"] == shown
    assert f"{currency}{price:,}<" in web.get(f"/events/{event.pk}/").text
    later = {"name": "Later", "currency": currency, "buy_in": price, "starting_stack": 100}
    assert (
        Tournament.objects.get(pk=api.post("/api/v1/tournaments/", later).json()["id"]).buy_in
        == event.buy_in
    )


def test_a_currency_that_babel_forgets_still_works(install_babel, monkeypatch):
    event = make_event(currency="HUF")
    monkeypatch.setattr(money, "_currencies", lambda: {"USD"})
    event_setup.update_event(None, event, {"name": "Renamed"})
    assert (event.name, event.currency) == ("Renamed", "HUF")


def test_an_undo_after_an_upgrade_gives_back_the_same_amounts(install_babel):
    install_babel(HUF=2)
    event = make_event(currency="HUF", buy_in=20_000)
    event_setup.update_event(None, event, {"currency": "JPY"})
    changed = event.history.first()
    event_setup.update_event(None, event, {"guarantee": 5_000})
    event.history.exclude(pk=changed.pk).update(undo=None)
    install_babel(HUF=0)
    undo_last(event)
    assert (buy_in(event.pk), event.guarantee) == ("20000.00", 5_000_00)


def test_a_backup_carries_its_digits(install_babel, tmp_path):
    install_babel(HUF=2)
    event = make_event(currency="HUF", buy_in=20_000)
    call_command("backup", tmp_path / "copy")
    call_command("flush", interactive=False)
    install_babel(HUF=0)
    make_event(currency="HUF")
    call_command("restore", tmp_path / "copy")
    assert buy_in(event.pk) == "20000.00"


@pytest.fixture
def old_backup(tmp_path):
    """From 1.0.0: its first event is in forints, and an Undo would put it back in dinars."""
    path = tmp_path / "old"
    path.write_bytes(gzip.decompress(RELEASED.read_bytes()))
    with closing(sqlite3.connect(path)) as old:
        old.executescript(
            """PRAGMA application_id=0;
            UPDATE tournaments_tournament SET currency = 'HUF' WHERE id = 1;
            UPDATE tournaments_auditline SET kind = 'settings',
                undo = '{"before": {"currency": "RSD"}, "after": {"currency": "HUF"}}'
                WHERE kind = 'create' AND tournament_id = 1"""
        )
    return path


def test_old_data_gets_the_digits_of_the_installed_babel(install_babel, old_backup):
    install_babel(HUF=2, RSD=0)
    call_command("restore", old_backup)
    install_babel(HUF=0, RSD=2)
    assert (buy_in(1), money.decimals("RSD")) == ("150.00", 0)


def test_an_old_backup_gets_the_digits_that_the_installation_kept(install_babel, old_backup):
    install_babel(HUF=2)
    make_event(currency="HUF")
    install_babel(HUF=0)
    call_command("restore", old_backup)
    assert buy_in(1) == "150.00"


def test_amounts_read_in_other_digits_than_another_server_stored_are_refused(install_babel):
    install_babel(HUF=0)
    Currency.objects.create(code="HUF", digits=2)
    with refused("HUF is kept with 2 decimals"):
        make_event(currency="HUF", buy_in=20_000)
    assert make_event(currency="HUF", buy_in=20_000).buy_in == 20_000_00


@pytest.mark.parametrize("locale", ["de_CH", "fr_CH", "it_CH", "en_CH", "de_LI", "de_DE", "en_US"])
def test_thousands_stay_apart_from_a_million_up(locale):
    grouped = numbers.get_group_symbol(locale).join(["1", "234", "567", "890"])
    assert money.format_count(1_234_567_890, locale) == grouped
    assert grouped in money.format_money(1_234_567_890_50, "CHF", locale)
