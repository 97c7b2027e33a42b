"""The first five minutes: the icon, the browser, the room's switch and the manual."""

import re
import socket
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urljoin

import pytest
from django.core.management import CommandError
from django.urls import get_resolver

from tests.factories import in_play
from tests.installation import MANAGE, Installation, wait_until
from tournaments.project import lan, room, server
from tournaments.project.shortcuts import make_shortcut
from tournaments.web.core import manual

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Needs 127.0.0.2, and sh.")
ROOM = "127.0.0.2"


def test_python_m_runs_the_command():
    command = [sys.executable, "-m", "finaltable"]
    assert "shortcut" in subprocess.check_output(command, cwd=MANAGE.parent, text=True)


@on_linux
def test_open_shows_the_link_and_a_second_click_only_opens_the_browser(tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" >> {opened}\n')
    browser.chmod(0o755)
    mine = Installation(tmp_path / "mine", BROWSER=str(browser))
    with mine.serving("--open") as first:
        wait_until(lambda: opened.exists() and opened.read_text())
        assert "already running" in mine.run("serve", "--open", "--port", first.port)
        other = ["--open", "--port", first.port, "--home", tmp_path / "other"]
        assert "is in use" in mine.run("serve", *other, fails=True)
        here = f"http://127.0.0.1:{first.port}"
        assert opened.read_text().split() == [here + first.link, f"{here}/"]


def test_a_port_that_answers_is_refused_even_where_it_could_be_bound(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as other:
        monkeypatch.setattr(socket.socket, "bind", lambda *_: None)  # as on Windows and macOS
        for host in ("127.0.0.1", "0.0.0.0"):
            with pytest.raises(CommandError, match="is in use"):
                server.take_port(host, other.getsockname()[1])


@on_linux
def test_the_icon_starts_this_python_on_this_data(tmp_path):
    (tmp_path / "Desktop").mkdir()
    mine = Installation(tmp_path, HOME=str(tmp_path), XDG_CONFIG_HOME=str(tmp_path))
    mine.run("shortcut", "--port", 8123)
    entry = (tmp_path / "Desktop/finaltable.desktop").read_text()
    assert f'"-m" "finaltable" "serve" "--open" "--home" "{mine.home}" "--port" "8123"' in entry
    assert (mine.home / "icon.png").exists()
    mine.variables["FINALTABLE_URL"] = "http://poker.example.com"
    assert "FINALTABLE_URL" in mine.run("shortcut", fails=True)


@on_linux
def test_odd_folder_names_survive_a_shortcut(tmp_path):
    odd = """a "b" $c 100% 'd'"""
    script = make_shortcut(tmp_path, ["printf", "%s", odd], tmp_path, "darwin")
    assert subprocess.check_output([script], text=True) == odd
    entry = make_shortcut(tmp_path, ["x", odd], tmp_path, "linux").read_text()
    assert r"""Exec="x" "a \\"b\\" \\$c 100%% 'd'" """.strip() in entry


@pytest.fixture
def door(monkeypatch, settings, tmp_path):
    def application(environ, start_response):
        start_response("200 OK", [])
        return [b"hello"]

    settings.FINALTABLE_HOME, settings.ROOM_URL = tmp_path, ""
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS]
    networks = [lan.Network(ROOM, "Wi-Fi"), lan.Network("127.0.0.3", "vboxnet0")]
    monkeypatch.setattr(lan, "networks", lambda: networks)
    with socket.create_server(("127.0.0.1", 0)) as own:
        monkeypatch.setattr(room, "door", room.Door(application, own.getsockname()[1]))
        yield room.door
        room.door.shut()


@on_linux
def test_the_switch_opens_one_network_and_closes_it(web, door, settings):
    assert "Phones may not reach this one" in web.get("/open-to-room/").text
    assert not server.answers(ROOM, door.port)
    for _ in range(2):
        page = web.post("/open-to-room/", {"address": ROOM}, follow=True)
    assert f"QR code of http://{ROOM}:{door.port}/" in page.text
    phone = HTTPConnection(ROOM, door.port, timeout=20)
    phone.request("GET", "/")
    assert phone.getresponse().read() == b"hello"
    phone.close()
    web.post("/open-to-room/", {"address": "127.0.0.3"})
    assert [server.answers(host, door.port) for host in (ROOM, "127.0.0.3")] == [False, True]
    web.post("/open-to-room/", {"shut": "yes"})
    assert (server.answers("127.0.0.3", door.port), settings.ROOM_URL) == (False, "")


@on_linux
def test_the_switch_is_only_at_the_servers_computer_and_for_its_own_networks(web, door):
    away = web.post("/open-to-room/", {"address": ROOM}, REMOTE_ADDR="192.168.1.9", follow=True)
    unknown = web.post("/open-to-room/", {"address": "127.0.0.9"}, follow=True)
    assert "own computer" in away.text
    assert "no longer on that network" in unknown.text
    assert door.address == ""


@on_linux
def test_the_room_opens_again_after_a_restart_unless_it_was_closed(door):
    door.open(ROOM)
    door._stop()
    room.door = room.Door(door.application, door.port)
    room.door.open_as_last_time()
    assert server.answers(ROOM, door.port)
    room.door.shut()
    room.door.open_as_last_time()
    assert not server.answers(ROOM, door.port)


def test_every_link_in_the_manual_and_every_help_link_leads_somewhere(client, db):
    pages = {}
    targets = (target.partition("#") for target in manual.HELP_PAGES if target)
    waiting = ["/help/", *(f"/help/docs/{name}.md#{heading}" for name, _, heading in targets)]
    while waiting:
        path, _, heading = waiting.pop().partition("#")
        if path not in pages:
            answer = client.get(path)
            assert answer.status_code == 200, path
            pages[path] = "" if path.endswith(".png") else answer.text.partition("<article")[2]
            links = re.findall(r'(?:href|src)="(?!http)([^"]+)"', pages[path])
            waiting += [urljoin(path, link) for link in links]
        assert not heading or f'id="{heading}"' in pages[path], (path, heading)
    assert len(pages) > 15


def test_every_route_of_the_console_has_one_page_of_help():
    routes = {name for name in get_resolver().reverse_dict if isinstance(name, str)}
    routes = {name for name in routes if not name.startswith("api-")}
    in_admin = {f"admin:{name}" for name in get_resolver().namespace_dict["admin"][1].reverse_dict}
    listed = " ".join(manual.HELP_PAGES.values()).split()
    assert sorted(name for name in listed if name not in in_admin) == sorted(routes)


@pytest.mark.parametrize(
    ("screen", "page"),
    [
        ("/events/{}/", "during-play.md"),
        ("/events/{}/levels/", "floor.md#blind-structures"),
        ("/events/{}/tables/", "seating.md"),
        ("/events/{}/cash/", "closing-up.md"),
        ("/imports/history/", "past-results.md"),
        ("/staff/", "staff.md"),
        ("/admin/takings/", "card-room.md#takings"),
        ("/admin/tournaments/tournament/{}/register/", "during-play.md#from-the-admin"),
        ("/admin/tournaments/entry/", "during-play.md#from-the-admin"),
    ],
)
def test_a_screens_help_is_its_own_page(web, screen, page):
    assert f'href="/help/docs/{page}"' in web.get(screen.format(in_play(2)[0].pk)).text
