import re
from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone
from rest_framework.authtoken.models import Token

from tests.factories import PASSWORD, make_user
from tournaments.models import AuditLine, SignInLink, Venue
from tournaments.rules.errors import RuleError
from tournaments.services.accounts import staff_accounts
from tournaments.services.core.roles import ROLES, duties_of

pytestmark = pytest.mark.django_db
NEW = "another-long-password"
FIRST = {
    "username": "dana",
    "password": PASSWORD,
    "password_again": PASSWORD,
    "venue_name": "The Sample Room",
    "time_zone": "Europe/Dublin",
    "currency": "eur",
}


def sign_in(name, password=PASSWORD, address="192.0.2.1", path="/sign-in/", **more):
    form = {"username": name, "password": password} | more
    return Client(REMOTE_ADDR=address).post(path, form).status_code


def press(web, account, action, **fields):
    return web.post(f"/staff/{account.pk}/", {"action": action} | fields, follow=True)


@pytest.fixture
def link():
    return f"/welcome/{staff_accounts.issue()}/"


def test_the_first_link_creates_a_director_and_the_venue_once(client, link, monkeypatch):
    monkeypatch.setattr("tzlocal.get_localzone_name", lambda: "Asia/Tokyo")
    assert '<option value="Asia/Tokyo" selected>' in client.get(link).text
    assert client.post(link, FIRST).url == "/"
    assert client.get("/staff/").status_code == 200
    venue = Venue.objects.current()
    assert (venue.name, venue.time_zone, venue.currency) == (
        "The Sample Room",
        "Europe/Dublin",
        "EUR",
    )
    assert Client().post(link, FIRST | {"username": "second"}).status_code == 410
    assert User.objects.count() == 1


@pytest.mark.parametrize(
    ("mistake", "sentence"),
    [
        ({"password_again": "other"}, "The two passwords differ."),
        ({"password": "password", "password_again": "password"}, "too common"),
        ({"username": "Dana Example"}, "A username has no spaces"),
        ({"currency": "euro"}, "is not a currency code"),
        ({"time_zone": "Moon/Base"}, "Select a valid choice"),
    ],
)
def test_a_mistake_on_the_first_page_keeps_the_link_and_the_input(client, link, mistake, sentence):
    page = client.post(link, FIRST | mistake).text
    assert sentence in page
    assert "The Sample Room" in page
    assert not User.objects.exists()
    assert not Venue.objects.exists()
    assert client.post(link, FIRST).status_code == 302


def test_the_first_link_dies_once_there_is_a_director(client, link):
    User.objects.create_superuser("root")
    assert client.get(link).status_code == 410


def test_a_link_expires_and_is_not_stored_as_it_is(client, link):
    assert SignInLink.objects.get().digest not in link
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        assert client.get(link).status_code == 410


def test_wrong_passwords_lock_one_name_at_one_address_for_a_while(director, cashier):
    assert [sign_in("director", "wrong") for _ in range(5)] == [200] * 4 + [429]
    assert sign_in("director") == 429
    assert sign_in("director", path="/admin/login/") == 429
    assert sign_in("cashier") == 302
    assert sign_in("director", address="192.0.2.2") == 302
    with time_machine.travel(timezone.now() + timedelta(minutes=11)):
        assert sign_in("director") == 302


def test_an_idempotency_key_does_not_get_round_the_limit(director, client, cashier):
    client.force_login(cashier)
    for number, password in enumerate(["wrong"] * 5 + [PASSWORD]):
        form = {"username": "director", "password": password, "idempotency_key": number}
        answer = client.post("/sign-in/", form)
    assert answer.status_code == 429


def test_a_new_password_ends_a_lock_out_and_old_sessions(web, cashier, client):
    client.force_login(cashier)
    for _ in range(5):
        sign_in("cashier", "wrong")
    press(web, cashier, "password", password=NEW, password_again=NEW)
    assert sign_in("cashier", NEW) == 302
    assert client.get("/").status_code == 302


@pytest.mark.parametrize("role", ROLES)
def test_the_director_adds_an_account_with_a_role(web, director, role):
    web.post("/staff/", {"username": "sam", "full_name": "Sam", "role": role, "password": PASSWORD})
    assert duties_of(User.objects.get(username="sam")) == ROLES[role]
    assert sign_in("sam") == 302
    assert AuditLine.objects.get(actor=director).summary == f"Added sam as {role.lower()}"


def test_a_username_is_taken_in_any_case(web):
    form = {"username": "DIRECTOR", "role": "Floor", "password": PASSWORD}
    assert "already an account called DIRECTOR" in web.post("/staff/", form).text


def test_the_last_director_stays(web, director):
    assert "is the only director" in press(web, director, "deactivate").text
    assert "is the only director" in press(web, director, "role", role="Floor").text
    assert list(staff_accounts.directors()) == [director]
    make_user("Director", "second")
    press(web, director, "role", role="Floor")
    assert web.get("/staff/").status_code == 403


def test_a_superuser_who_is_given_another_role_has_only_that(web):
    root = User.objects.create_superuser("root")
    press(web, root, "role", role="Floor")
    assert duties_of(User.objects.get(pk=root.pk)) == ROLES["Floor"]


def test_a_deactivated_account_is_shut_out_until_it_is_reactivated(web, cashier, client):
    client.force_login(cashier)
    staff_accounts.make_token(None, cashier)
    press(web, cashier, "deactivate")
    assert (client.get("/").status_code, sign_in("cashier")) == (302, 200)
    assert "Reactivate it first" in press(web, cashier, "token").text
    assert not Token.objects.exists()
    press(web, cashier, "reactivate")
    assert sign_in("cashier") == 302


def test_a_token_is_shown_once_and_works_until_replaced_or_revoked(web, floor, client):
    def new_token():
        return re.search(r'id="token" value="(\w+)"', press(web, floor, "token").text)[1]

    def status(token):
        headers = {"Authorization": f"Token {token}"}
        return client.get("/api/v1/tournaments/", headers=headers).status_code

    first, second = new_token(), new_token()
    assert second not in web.get(f"/staff/{floor.pk}/").text
    assert (status(first), status(second)) == (401, 200)
    press(web, floor, "revoke")
    assert status(second) == 401


def test_anyone_changes_their_own_password_with_the_current_one(client, floor):
    client.force_login(floor)
    form = {"password": NEW, "password_again": NEW}
    assert "not your current password" in client.post("/password/", form | {"current": "x"}).text
    assert client.post("/password/", form | {"current": PASSWORD}).status_code == 302
    assert (client.get("/").status_code, sign_in("floor", NEW)) == (200, 302)


def test_guesses_at_the_current_password_are_limited_too(client, floor):
    client.force_login(floor)
    form = {"password": NEW, "password_again": NEW}
    answers = [
        client.post("/password/", form | {"current": guess, "idempotency_key": key}).status_code
        for key, guess in enumerate(["wrong"] * 5 + [PASSWORD])
    ]
    assert answers == [200] * 4 + [429] * 2
    floor.refresh_from_db()
    assert floor.check_password(PASSWORD)


def test_only_a_director_changes_other_accounts(cashier, floor):
    for change in (
        lambda: staff_accounts.add_account(cashier, "sam", PASSWORD, "Director"),
        lambda: staff_accounts.edit_account(cashier, cashier, "Director", ""),
        lambda: staff_accounts.set_password(cashier, floor, NEW),
        lambda: staff_accounts.set_active(cashier, floor, False),
        lambda: staff_accounts.make_token(cashier, floor),
        lambda: staff_accounts.revoke_token(cashier, floor),
    ):
        with pytest.raises(RuleError, match="Only a director"):
            change()


def test_the_admin_has_no_way_round_the_staff_page(client):
    root = User.objects.create_superuser("root")
    client.force_login(root)
    assert (
        client.post(f"/admin/auth/user/{root.pk}/change/", {"username": "x"}).url == "/admin/staff/"
    )
    assert client.post(f"/admin/auth/user/{root.pk}/delete/", {"post": "yes"}).status_code == 403
    assert client.get("/admin/auth/group/").status_code == 404
    assert client.get("/admin/authtoken/tokenproxy/").status_code == 404
