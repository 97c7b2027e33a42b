"""The ways in: a screen, an admin list, the API and a command.

Each does an action as its user would. A path is written without its first slash, and
`{name}` stands for the id of a row of the world.
"""

import json
import re
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path
from string import Formatter
from uuid import uuid4

from django.contrib.messages import ERROR, get_messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client
from django.urls import resolve

from tests.ways.forms_on_page import Page
from tournaments.web.core.middleware.questions import ASKS_FIRST, CONFIRMED

ANY_TOKEN = "00000000-0000-4000-8000-000000000000"


@dataclass
class Device:
    """One signed-in director, with a browser and an API token."""

    web: Client
    api: Client
    ids: dict
    folder: Path | None = None

    def fill(self, value):
        """Puts the ids in. A text that is only `{name}` becomes a number."""
        if isinstance(value, dict):
            return {self.fill(name): self.fill(one) for name, one in value.items()}
        if isinstance(value, list):
            return [self.fill(one) for one in value]
        if isinstance(value, File):
            return SimpleUploadedFile(value.name, value.content)
        if isinstance(value, str) and re.fullmatch(r"\{\w+\}", value):
            return self.ids[value[1:-1]]
        return value.format_map(self.ids) if isinstance(value, str) else value


@dataclass
class File:
    name: str
    content: bytes


@dataclass
class Answer:
    said: str = ""
    questions: list = field(default_factory=list)
    refused: bool = False
    response: object = None


def route_of(path):
    """The URL pattern that serves a path, whichever rows it names."""
    blanks = {name: 1 for _, name, _, _ in Formatter().parse(path)} | {"token": ANY_TOKEN}
    return resolve("/" + path.format_map(blanks).partition("?")[0]).route


class Screen:
    """Opens `page`, types into its form, and presses the button that posts to `to`.

    Only a box that the page shows can be typed into, and everything else is sent as it was drawn.
    `sends` picks among several such buttons by a value that the page gave it.
    """

    def __init__(self, page, to=None, label="", typed=None, sends=None, after=None):
        self.page, self.to, self.label, self.after = page, to or page, label, after
        self.typed, self.sends = typed or {}, sends or {}

    def __str__(self):
        return f"/{self.page} {self.label}".strip()

    def routes(self):
        before = self.after.routes() if self.after else set()
        return {route_of(self.page), route_of(self.to)} | before

    def open(self, device):
        if self.after:
            response = self.after.open(device).send().response
            if response.status_code == 302:
                response = device.web.get(response.url)
        else:
            response = device.web.get("/" + device.fill(self.page))
        assert response.status_code == 200, f"the page answers {response.status_code}"
        url = response.wsgi_request.get_full_path()
        assert resolve(response.wsgi_request.path).route == route_of(self.page), f"led to {url}"
        # The admin's frame does not load htmx, so there a form posts by itself.
        buttons = list(Page(url, response.text, not url.startswith("/admin/")).buttons())
        for button in buttons:
            if self._is_the_one(device, button):
                return Press(device, self._typed_into(button, device.fill(self.typed)), url)
        offered = {(button.label, button.url) for button in buttons}
        raise AssertionError(f"the page has no such button, only {sorted(offered)}")

    def _is_the_one(self, device, button):
        path = re.sub(r"[0-9a-f-]{36}", "{token}", re.split("[?#]", button.url)[0])
        wanted = self.to.partition("?")[0].format_map(device.ids | {"token": "{token}"})
        return (
            button.method == "post"
            and path == f"/{wanted}"
            and button.label.startswith(self.label)
            and all(str(v) in button.values.get(n, ()) for n, v in device.fill(self.sends).items())
        )

    def _typed_into(self, button, typed):
        for name, value in typed.items():
            boxes = [b for b in button.boxes.get(name, ()) if b.attrs.get("type") != "hidden"]
            assert boxes, f"the form has no box {name!r}, only {list(button.boxes)}"
            values = value if isinstance(value, list) else [value]
            if boxes[0].tag == "select" or boxes[0].attrs.get("type") in ("checkbox", "radio"):
                choices = [one for box in boxes for one in (box, *box.inside())]
                offered = {one.attrs.get("value", "on") for one in choices}
                assert {*map(str, values)} <= offered, f"{name!r} offers only {offered}"
                button.values[name] = values
            else:
                button.values[name] = values + button.values[name][len(values) :]
        return button


class Press:
    """A button as one screen drew it. It can be pressed long after, as on a second device."""

    has_screen = True

    def __init__(self, device, button, page_url):
        self.web, self.button, self.page_url = device.web, button, page_url
        # A dialog may show the service's questions itself, above its button.
        self.already_asked = list(button.values.get(CONFIRMED, ()))

    def send(self):
        headers = {"Referer": f"http://testserver{self.page_url}"}
        if self.button.by_htmx:
            headers["HX-Request"] = "true"
        values = self.button.values | {"idempotency_key": uuid4().hex}
        for upload in (one for sent in values.values() for one in sent if hasattr(one, "seek")):
            upload.seek(0)
        response = self.web.post(self.button.url.partition("#")[0], values, headers=headers)
        if ASKS_FIRST in response:
            return Answer(questions=self._questions(response), response=response)
        notices = list(get_messages(response.wsgi_request))
        self.web.cookies.pop("messages", None)
        said = [str(notice) for notice in notices]
        for event in json.loads(response.get("HX-Trigger", "{}")).values():
            said.append(event.get("value", "") if isinstance(event, dict) else "")
        refused = response.status_code >= 400 or any(one.level == ERROR for one in notices)
        if response.status_code != 302 and not response.streaming:
            page = Page("", response.text)
            faults = [one.words for kind in (".errorlist", ".error") for one in page.select(kind)]
            refused = refused or any(faults)
            said += [one.words for one in page.select(".opening [role=status]")]
            said += faults or ([response.text[:300]] if refused else [])
        return Answer(" ".join(said), refused=refused, response=response)

    def _questions(self, response):
        if self.button.by_htmx:
            return response.json()["questions"]
        page = Page(self.button.url, response.text, runs_htmx=False)
        (self.go_ahead,) = (button for button in page.buttons() if button.label == "Go ahead")
        return [one for one in self.go_ahead.values[CONFIRMED] if one not in self.already_asked]

    def confirm(self, questions):
        if self.button.by_htmx:
            self.button.values[CONFIRMED] = self.already_asked + questions
        else:
            self.button = self.go_ahead
        return self.send()


class AdminList(Screen):
    """Ticks rows in one of the admin's lists, and runs an action from its menu."""

    def __init__(self, model, action, *rows):
        typed = {"action": action, "_selected_action": [f"{{{row}}}" for row in rows]}
        ids = ",".join(typed["_selected_action"])
        super().__init__(f"admin/tournaments/{model}/?id__in={ids}", label="Go", typed=typed)
        self.menu_item = f"{model}: {action}"

    def routes(self):
        return {self.menu_item}


class Api:
    has_screen, already_asked = False, []

    def __init__(self, call, **body):
        method, _, path = call.rpartition(" ")
        self.method, self.path, self.body = method or "POST", f"api/v1/{path}", body

    def __str__(self):
        return f"{self.method} /{self.path}"

    def routes(self):
        return {f"{self.method} {route_of(self.path)}"}

    def open(self, device):
        self.device = device
        return self

    def send(self, **more):
        body = self.device.fill(self.body) | more
        call = getattr(self.device.api, self.method.lower())
        kind = "multipart" if "file" in body else "json"
        response = call("/" + self.device.fill(self.path), body, format=kind)
        data = getattr(response, "data", None) or {}
        if data.get("code") == "needs_confirmation":
            return Answer(questions=data["questions"])
        if response.status_code >= 400:
            return Answer(str(data), refused=True)
        said = " ".join([*data.get("messages", ()), *data.get("warnings", ())])
        return Answer(said, response=response)

    def confirm(self, questions):
        return self.send(confirm=True)


class Look:
    """Fetches a page, or a part of one, that has no button to press."""

    def __init__(self, path, method="get"):
        self.path, self.method = path, method

    def __str__(self):
        return f"/{self.path}"

    def routes(self):
        return {route_of(self.path)}

    def open(self, device):
        self.device = device
        return self

    def send(self):
        response = getattr(self.device.web, self.method)("/" + self.device.fill(self.path))
        return Answer(response.reason_phrase, refused=response.status_code != 200)


class Command:
    """`import_file`, which acts as the program itself and not as a member of staff."""

    has_screen, already_asked = False, []

    def __init__(self, kind, file, *options):
        self.kind, self.file, self.options = kind, file, list(options)

    def __str__(self):
        return f"import_file {self.kind}"

    def routes(self):
        return set()

    def open(self, device):
        self.device = device
        return self

    def send(self):
        path, output = self.device.folder / self.file.name, StringIO()
        path.write_bytes(self.file.content)
        options = map(str, self.device.fill(self.options))
        call_command("import_file", self.kind, str(path), *options, stdout=output, stderr=output)
        return Answer(output.getvalue())
