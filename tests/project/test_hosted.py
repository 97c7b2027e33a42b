"""The hosting guide's own Caddyfile and unit, with a real Caddy on loopback."""

import os
import re
import shlex
import shutil
import socket
import ssl
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPSConnection
from pathlib import Path

import pytest

from tests.installation import PASSWORD, PATIENCE, Installation, Visitor, wait_until
from tournaments.web.coming.views.public import ANSWERS_A_MINUTE

GUIDE = (Path(__file__).resolve().parents[2] / "docs/hosting.md").read_text("utf-8")
# These keep Caddy on loopback, with a certificate of its own that nothing else is made to trust.
ON_LOOPBACK = """{
    admin off
    default_bind 127.0.0.1
    local_certs
    skip_install_trust
    auto_https disable_redirects
}
"""


def listing(language):
    return textwrap.dedent(re.search(rf"```{language}\n(.*?) *```", GUIDE, re.DOTALL)[1])


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Hosted:
    def __init__(self, folder):
        self.folder, self.port, self.inner_port = folder, free_port(), free_port()
        self.url = f"https://localhost:{self.port}"
        unit = self.adapted(listing("ini"))
        variables = dict(re.findall(r"^Environment=(\w+)=(.*)", unit, re.MULTILINE))
        self.installation = Installation(folder, **variables)
        _, command, *self.options = shlex.split(re.search(r"ExecStart=(.*)", unit)[1])
        assert command == "serve"
        self.authority = folder / "caddy/pki/authorities/local/root.crt"

    def adapted(self, text):
        text = text.replace("8001", str(self.inner_port))
        text = text.replace("/var/lib/finaltable", str(self.folder / "home"))
        return text.replace("poker.example.com", f"localhost:{self.port}")

    def serving(self):
        return self.installation.serving(*self.options)

    @contextmanager
    def caddy(self):
        settings, log = self.folder / "Caddyfile", self.folder / "caddy.log"
        settings.write_text(ON_LOOPBACK + self.adapted(listing("caddyfile")))
        folders = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(self.folder))
        with log.open("w") as output:
            command = [shutil.which("caddy"), "run", "--config", settings]
            process = subprocess.Popen(command, env=folders, stdout=output, stderr=output)
        try:
            wait_until(lambda: process.poll() is not None or self.shakes_hands())
            assert process.poll() is None, log.read_text()
            yield
        finally:
            process.kill()
            process.wait(PATIENCE)

    def connect(self):
        trust = ssl.create_default_context(cafile=self.authority)
        return HTTPSConnection("localhost", self.port, timeout=PATIENCE, context=trust)

    def shakes_hands(self):
        try:
            connection = self.connect()
            connection.connect()
        except OSError:
            return False
        connection.close()
        return True


class OverHttps(Visitor):
    def __init__(self, hosted, token="", **headers):
        super().__init__(hosted, token, Origin=hosted.url, **headers)

    def connect(self):
        return self.server.connect()


def first_account(hosted, server):
    """Makes the director through the link in the server's log, and gives their API client."""
    assert f"{hosted.url}/welcome/" in server.printed
    browser = OverHttps(hosted)
    passwords = {"password": PASSWORD, "password_again": PASSWORD}
    answer = browser.submit(
        server.link, username="dana", **passwords, time_zone="UTC", currency="USD"
    )
    assert answer.headers["Strict-Transport-Security"]
    assert browser.cookies["sessionid"]["secure"]
    browser.submit("/staff/1/", action="token")
    token = re.search(r'id="token" value="(\w+)"', browser.get("/staff/1/").text)[1]
    return OverHttps(hosted, token)


def answer_on_a_personal_link(hosted, director, event):
    """Answers until the link's limit is met, and gives its path."""
    director.do(f"tournaments/{event['id']}/publish/")
    players = [director.do("players/", {"name": name}) for name in ("Ada Quill", "Bo Fenn")]
    urls = [director.do(f"players/{player['id']}/link/")["url"] for player in players]
    assert urls[0].startswith(f"{hosted.url}/me/")
    ada, bo = (url.removeprefix(hosted.url) for url in urls)
    phone = OverHttps(hosted)
    flight = re.search(r'name="flight" value="(\d+)"', phone.get(ada).text)[1]
    # Under "no-referrer" a browser sends this as the origin of a form.
    headers = {"Content-Type": "application/x-www-form-urlencoded", "Origin": "null"}

    def press(path, answer):
        return phone.send("POST", path, f"flight={flight}&answer={answer}", headers)

    answers = [press(ada, "in") for _ in range(ANSWERS_A_MINUTE)]
    assert {answer.status for answer in answers} == {303}
    assert answers[0].headers["Location"].startswith(ada)
    too_many = press(ada, "out")
    assert (too_many.status, int(too_many.headers["Retry-After"]) > 0) == (429, True)
    # The limit is the link's own, so another player at the same address can still answer.
    assert press(bo, "out").status == 303
    listed = director.read(f"tournaments/{event['id']}/reservations/")["results"]
    assert [row["status"] for row in listed] == ["reserved", "cancelled"]
    assert f"URL:{hosted.url}/t/" in phone.get(f"{ada}{flight}.ics").text
    return ada


@pytest.mark.skipif(not shutil.which("caddy") and not os.environ.get("CI"), reason="Needs Caddy.")
def test_the_guide_serves_staff_and_players_over_https_and_across_a_restart(tmp_path):
    hosted = Hosted(tmp_path)
    with hosted.caddy(), ThreadPoolExecutor() as meanwhile:
        with hosted.serving() as server:
            director = first_account(hosted, server)
            settings = {"name": "Friday", "buy_in": "20", "starting_stack": 10_000}
            event = director.do("tournaments/", settings | {"starts_at": "2099-01-02T19:30:00Z"})
            assert OverHttps(hosted).get("/static/finaltable/app.css").status == 200

            # A visitor cannot dodge a limit by claiming to come from another address.
            liar = OverHttps(hosted, **{"X-Forwarded-For": "192.0.2.9"})
            liar.submit("/sign-in/", username="dana", password="wrong")
            tries = hosted.installation.sql("SELECT ip_address FROM axes_accessattempt")
            assert tries == [("127.0.0.1",)]

            link = answer_on_a_personal_link(hosted, director, event)

        while_down = meanwhile.submit(director.read, f"tournaments/{event['id']}/")
        with hosted.serving():
            assert while_down.result()["name"] == "Friday"
            assert "You are in." in OverHttps(hosted).get(link).text


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="Needs systemd.")
def test_systemd_finds_nothing_wrong_with_the_unit(tmp_path):
    unit = tmp_path / "finaltable.service"
    unit.write_text(listing("ini").replace("/opt/finaltable/bin/finaltable", sys.executable))
    checked = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert checked.returncode == 0, checked.stderr
    assert "finaltable.service" not in checked.stderr
