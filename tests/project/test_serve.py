import os
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tests.factories import make_event
from tests.installation import PASSWORD, Installation, Visitor, wait_until
from tournaments.project import lan
from tournaments.web.core.links import public_url, room_can_reach

EVENT = {"name": "Two Desks", "buy_in": "100", "starting_stack": 10_000, "paid_places": 1}


def test_the_help_leads_with_the_products_commands(tmp_path):
    installation = Installation(tmp_path)
    printed = installation.run("--help")
    assert printed.index("serve") < printed.index("backup") < printed.index("migrate")
    assert not installation.home.exists()


@pytest.mark.parametrize(
    ("variables", "sentence"),
    [
        ({"DATABASE_URL": "mysql://dana:hunter2@localhost/poker"}, "must look like postgres://"),
        ({"DATABASE_URL": "postgres://dana:hunter2/x@localhost"}, "must look like postgres://"),
        ({"FINALTABLE_URL": "poker.example.com"}, "like https://poker.example.com"),
        ({"FINALTABLE_PROXY": "nginx"}, "must be the IP address"),
        ({"FINALTABLE_HOME": __file__}, "cannot be written to (it is a file)"),
    ],
)
def test_a_bad_setting_gets_a_sentence(tmp_path, variables, sentence):
    refusal = Installation(tmp_path, **variables).run("serve", fails=True)
    assert sentence in refusal
    assert "hunter2" not in refusal


def test_a_port_in_use_gets_a_sentence_before_anything_is_written(tmp_path):
    installation = Installation(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in installation.run("serve", "--port", port, fails=True)
    assert not any(installation.home.iterdir())


def test_a_database_server_that_is_down_gets_a_sentence(tmp_path):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        url = f"postgres://dana@127.0.0.1:{not_listening.getsockname()[1]}/poker"
        assert "Could not connect" in Installation(tmp_path, url).run("migrate", fails=True)


def test_two_server_processes_run_one_event(installation, tmp_path):
    # On PostgreSQL they do not even share a folder.
    other = installation
    if installation.database_url:
        other = Installation(tmp_path / "second", installation.database_url)
    with ExitStack() as running:
        first = running.enter_context(installation.serving())
        browser, token = first.create_director()
        second = running.enter_context(other.serving())
        assert "/welcome/" not in second.printed
        desks = [Visitor(first, token), Visitor(second, token)]

        def at_both(path, body=None, key=""):
            with ThreadPoolExecutor(2) as pool:
                return list(pool.map(lambda desk: desk.post(path, body, key), desks))

        event = f"tournaments/{desks[0].do('tournaments/', EVENT)['id']}"
        entries = []
        for number in range(6):
            once, again = at_both("players/", {"name": f"Sample {number}"}, f"key {number}")
            assert once == again
            answers = dict(at_both(f"{event}/entries/", {"player": once[1]["id"]}))
            assert answers.keys() == {201, 409}
            entries.append(answers[201]["id"])
        desks[1].do(f"{event}/start/")
        desks[0].do(f"{event}/close-registration/")
        for number, entry in enumerate(entries[1:]):
            desks[number % 2].do(f"{event}/eliminations/", {"out": [{"entry": entry}]})

        results = desks[0].read(f"{event}/results/")["results"]
        assert results == desks[1].read(f"{event}/results/")["results"]
        assert (results[0]["name"], results[0]["prize"]) == ("Sample 0", "600.00")
        if not installation.database_url:
            wait_until(lambda: list(installation.home.glob("backups/*-finish.sqlite3")))

        browser.server = second
        assert browser.get("/staff/").status == 200
        tries = [first, second] * 3
        statuses = [
            Visitor(server).submit("/sign-in/", username="dana", password="wrong").status
            for server in tries
        ]
        assert statuses == [200] * 4 + [429] * 2


def test_behind_an_https_proxy_it_trusts_the_proxy_and_nothing_plain(tmp_path):
    site = "https://poker.example.com"
    installation = Installation(tmp_path, FINALTABLE_URL=site)
    assert "no issues" in installation.run("check", "--deploy", "--fail-level", "WARNING")
    with installation.serving() as server:
        assert f"{site}/welcome/" in server.printed
        assert Visitor(server).get("/staff/").headers["Location"] == f"{site}/staff/"

        def through_proxy(address):
            forwarded = {"X-Forwarded-Proto": "https", "X-Forwarded-For": address}
            return Visitor(server, Host="poker.example.com", Origin=site, **forwarded)

        browser = through_proxy("192.0.2.1")
        fields = {"username": "dana", "password": PASSWORD, "password_again": PASSWORD}
        answer = browser.submit(server.link, **fields, time_zone="UTC", currency="USD")
        assert answer.headers["Strict-Transport-Security"]
        assert browser.cookies["sessionid"]["secure"]

        # The sign-in limit goes by the visitor's address, not the proxy's.
        through_proxy("192.0.2.2").submit("/sign-in/", username="dana", password="wrong")
        assert installation.sql("SELECT ip_address FROM axes_accessattempt") == [("192.0.2.2",)]


def test_lan_prints_the_rooms_address_and_a_code_that_any_console_can_show(tmp_path):
    room = "http://poker.local:8000"
    installation = Installation(tmp_path, FINALTABLE_URL=room, PYTHONIOENCODING="cp1252")
    with installation.serving("--lan") as server:
        assert f"Phones and screens in the room go to {room}/" in server.printed
        assert lan.terminal_qr(f"{room}/", "ascii") in server.printed
        for name in [*lan.room_addresses(), "poker.local"]:
            assert Visitor(server, Host=name).get("/sign-in/").status == 200
        assert Visitor(server, Host="other.example").get("/sign-in/").status == 400
    if os.name == "posix":
        assert server.process.returncode == 0


def test_the_rooms_address_is_the_wifi_and_not_a_virtual_network(monkeypatch):
    found = {
        "lo": "127.0.0.1",
        "eth1": "169.254.3.4",
        "docker0": "172.17.0.1",
        "VirtualBox Host-Only Ethernet Adapter": "192.168.56.1",
        "eth0": ("fe80::1", 0, 2),
        "Wi-Fi": "10.0.0.7",
    }
    adapters = [SimpleNamespace(nice_name=n, ips=[SimpleNamespace(ip=found[n])]) for n in found]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: adapters)
    assert lan.room_addresses() == ["10.0.0.7", "192.168.56.1", "172.17.0.1", "169.254.3.4"]


@pytest.mark.parametrize(
    ("room", "opened_at", "printed", "reachable"),
    [
        ("http://10.0.0.7:8000", "127.0.0.1:8000", "http://10.0.0.7:8000", True),
        ("http://10.0.0.7:8000", "testserver", "http://testserver", True),
        ("", "localhost:8000", "http://localhost:8000", False),
    ],
)
def test_printed_links_prefer_the_rooms_address(
    db, rf, settings, room, opened_at, printed, reachable
):
    settings.ROOM_URL = room
    event, request = make_event(), rf.get("/", headers={"Host": opened_at})
    assert public_url(request, event) == f"{printed}/t/{event.public_key}/"
    assert room_can_reach(request) == reachable
