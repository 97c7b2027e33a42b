"""Final Table as a director has it: real commands and servers, with a data folder of their own."""

import json
import os
import re
import secrets
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from pathlib import Path
from urllib.parse import urlencode, urlsplit

MANAGE = Path(__file__).resolve().parents[1] / "manage.py"
# CI points this at a copy installed from a wheel or a git URL.
INSTALLED = os.environ.get("FINALTABLE_COMMAND")
PASSWORD = "a-long-test-password"
PATIENCE = 120


class Installation:
    def __init__(self, folder, database_url="", **variables):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.home, self.database_url = folder, folder / "home", database_url
        ours = ("FINALTABLE_", "DJANGO_", "PYTHON")
        self.variables = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
        self.variables |= {"FINALTABLE_HOME": str(self.home), "DATABASE_URL": database_url}
        self.variables |= variables

    def start(self, *arguments, **streams):
        program = [INSTALLED] if INSTALLED else [sys.executable, MANAGE]
        command = [*program, *map(str, arguments)]
        return subprocess.Popen(command, cwd=self.folder, env=self.variables, text=True, **streams)

    def run(self, *arguments, fails=False):
        """What it printed: the refusal if it `fails`, which is never a traceback."""
        process = self.start(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        try:
            printed, complaint = process.communicate(timeout=PATIENCE)
        finally:
            process.kill()
        assert bool(process.returncode) == fails, printed + complaint
        assert "Traceback" not in complaint, complaint
        return complaint if fails else printed

    @contextmanager
    def serving(self, *options):
        log = self.folder / f"server-{secrets.token_hex(4)}.log"
        with log.open("w") as output:
            process = self.start("serve", "--port", 0, *options, stdout=output, stderr=output)
        try:
            yield Server(process, log)
        finally:
            process.terminate()
            process.wait(PATIENCE)

    def sql(self, statement):
        if self.database_url:
            import psycopg

            database = psycopg.connect(self.database_url, autocommit=True)
        else:
            database = sqlite3.connect(self.home / "finaltable.sqlite3", isolation_level=None)
        with closing(database):
            cursor = database.execute(statement)
            return cursor.fetchall() if cursor.description else []


class Server:
    def __init__(self, process, log):
        self.process, self.log = process, log
        wait_until(lambda: "Ctrl+C" in self.printed or process.poll() is not None)
        assert process.poll() is None, self.printed
        self.port = int(re.search(r"127\.0\.0\.1:(\d+)", self.printed)[1])

    @property
    def printed(self):
        return self.log.read_text("utf-8", "replace")

    @property
    def link(self):
        return re.search(r"/welcome/\S+", self.printed)[0]

    def create_director(self):
        """Through the printed link and the Staff page. Gives the browser and an API token."""
        browser = Visitor(self)
        browser.submit(
            self.link,
            username="dana",
            password=PASSWORD,
            password_again=PASSWORD,
            time_zone="UTC",
            currency="USD",
        )
        browser.submit("/staff/1/", action="token")
        return browser, re.search(r'id="token" value="(\w+)"', browser.get("/staff/1/").text)[1]


class Visitor:
    """A browser with its cookies, or a program with a token. `server` can be changed."""

    def __init__(self, server, token="", **headers):
        self.server, self.cookies = server, SimpleCookie()
        self.headers = headers | ({"Authorization": f"Token {token}"} if token else {})

    def connect(self):
        return HTTPConnection("127.0.0.1", self.server.port, timeout=PATIENCE)

    def send(self, method, path, body=None, headers=()):
        cookies = "; ".join(f"{name}={c.coded_value}" for name, c in self.cookies.items())
        with closing(self.connect()) as http:
            http.request(method, path, body, self.headers | {"Cookie": cookies} | dict(headers))
            answer = http.getresponse()
            answer.content = answer.read()
        answer.text = answer.content.decode(errors="replace")
        for cookie in answer.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        return answer

    def get(self, path):
        return self.send("GET", path)

    def submit(self, path, **fields):
        csrf = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.get(path).text)[1]
        body = urlencode(fields | {"csrfmiddlewaretoken": csrf})
        return self.send("POST", path, body, {"Content-Type": "application/x-www-form-urlencoded"})

    def read(self, path):
        answer = self.get(f"/api/v1/{path}")
        assert answer.status == 200, answer.text
        return json.loads(answer.text)

    def post(self, path, body=None, key=""):
        headers = {"Content-Type": "application/json", "Idempotency-Key": key}
        answer = self.send("POST", f"/api/v1/{path}", json.dumps(body or {}), headers)
        return answer.status, json.loads(answer.text or "null")

    def do(self, path, body=None, key=""):
        status, answer = self.post(path, body, key)
        assert status < 300, answer
        return answer


@contextmanager
def empty_database(server_url):
    """The address of a new database on that PostgreSQL server; "" for SQLite."""
    if not server_url:
        yield ""
        return
    import psycopg

    name = f"test_finaltable_{secrets.token_hex(6)}"
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
