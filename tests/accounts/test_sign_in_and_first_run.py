import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from rest_framework.authtoken.models import Token

from tests.factories import PASSWORD
from tournaments.models import Tournament, Venue
from tournaments.services.accounts import staff_accounts

NEW = {"password": "another-long-password", "password_again": "another-long-password"}


def test_reactivating_does_not_revive_old_sessions(web, client, cashier):
    client.force_login(cashier)
    for action in ("deactivate", "reactivate"):
        web.post(f"/staff/{cashier.pk}/", {"action": action})
    assert (client.get("/").status_code, web.get("/").status_code) == (302, 200)

    client.force_login(cashier)
    staff_accounts.set_active(None, cashier, True)
    assert client.get("/").status_code == 200
    # As 1.0.0 left an account that it deactivated.
    User.objects.filter(pk=cashier.pk).update(is_active=False)
    staff_accounts.set_active(None, cashier, True)
    assert client.get("/").status_code == 302


@pytest.mark.parametrize("revoke", [True, False])
@pytest.mark.parametrize("own", [True, False])
def test_a_new_password_offers_to_revoke_the_token(web, client, cashier, own, revoke):
    client.force_login(cashier)
    browser, url = (client, "/password/") if own else (web, f"/staff/{cashier.pk}/")
    assert "Also revoke" not in browser.get(url).text
    staff_accounts.make_token(None, cashier)
    assert "Also revoke the API token" in browser.get(url).text
    typed = NEW | {"action": "password", "current": PASSWORD} | ({"revoke": "on"} if revoke else {})
    page = browser.post(url, typed, follow=True).text
    assert ("token is revoked" if revoke else "token still works") in page
    assert Token.objects.exists() != revoke


def test_the_command_offers_it_too(cashier, monkeypatch):
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW["password"])
    staff_accounts.make_token(None, cashier)
    assert "--revoke-token" in call_command("changepassword", "cashier")
    assert Token.objects.exists()
    call_command("changepassword", "cashier", "--revoke-token")
    assert not Token.objects.exists()


@pytest.mark.parametrize(
    ("languages", "locale", "currency"),
    [
        ("de-CH,de;q=0.9,en;q=0.8", "de_CH", "CHF"),
        ("de", "de_DE", "EUR"),
        ("en-gb", "en_GB", "GBP"),
        ("zh-TW", "zh_Hant_TW", "TWD"),
        ("es-419", "es_419", "USD"),
        ("*,;,x-y-z,-", "fr_CA", "CAD"),
    ],
)
def test_first_run_guesses_from_the_browser_then_the_computer(
    db, client, monkeypatch, languages, locale, currency
):
    monkeypatch.setenv("LC_NUMERIC", "fr_CA.UTF-8")
    page = client.get(f"/welcome/{staff_accounts.issue()}/", headers={"Accept-Language": languages})
    assert f'<option value="{locale}" selected>' in page.text
    assert f'value="{currency}"' in page.text


def test_after_a_german_first_run_1_500_is_fifteen_hundred(db, client):
    venue = {"locale": "de_DE", "currency": "EUR", "time_zone": "Europe/Berlin"}
    client.post(f"/welcome/{staff_accounts.issue()}/", NEW | venue | {"username": "dana"})
    assert Venue.objects.values(*venue).get() == venue
    client.post("/events/new/", {"name": "Sample", "buy_in": "1.500", "starting_stack": "30k"})
    assert Tournament.objects.get().buy_in == 1_500_00
