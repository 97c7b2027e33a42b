"""Sends one working request for each method of each route, and measures it.

The routes come from the URL configuration. A page's writes come from its own buttons, with the
typing that `route_inputs` adds. Every request is rolled back, so each finds the venue as built.
"""

import gc
import re
import time
import tracemalloc
from collections import defaultdict
from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import partial
from secrets import token_hex
from typing import Any
from urllib.parse import parse_qs, urljoin, urlsplit

from django.contrib.auth.models import User
from django.core.cache import caches
from django.db import connection, transaction
from django.test import Client
from django.urls import Resolver404, get_resolver, resolve

from benchmarks import route_inputs as inputs
from benchmarks.costs import Cost, QueryCounter
from benchmarks.html_forms import Page, Press
from benchmarks.venue import Scene
from tournaments.services.core.change import confirmed
from tournaments.web.core.middleware import kept_answers
from tournaments.web.room.poll_cache import PollCache

Key = tuple[str, str]  # a method and a route
Send = Callable[[], Any]
_REFUSAL = re.compile(r'class="[^"]*\b(errorlist|errornote|error)\b[^>]*>\s*([^<\s][^<]*)')
_SLOW = 0.8  # seconds
_MOST_TRIES = 3  # of the buttons on one page that post to one route


def every_route(patterns: Any = None, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + _plain(str(pattern.pattern))
        if hasattr(pattern, "url_patterns"):
            yield from every_route(pattern.url_patterns, route)
        else:
            yield route, pattern.callback


def _plain(route: str) -> str:
    return re.sub(r"<\w+:", "<", route).replace("^", "")


def _route_of(url: str) -> str:
    try:
        return _plain(resolve(urlsplit(url).path).route)
    except Resolver404:
        return ""


def _next_page(response: Any) -> str:
    return response.get("Location") or response.get("HX-Redirect", "")


class Walk:
    """With the costs of another walk as its `plan`, it sends only the requests found there."""

    def __init__(self, scenes: dict[str, Scene], only: str, plan: dict[Key, Cost] | None) -> None:
        self.scenes, self.only, self.plan = scenes, only, plan
        self.client = Client(headers={"Host": "localhost"}, raise_request_exception=False)
        self.client.force_login(User.objects.get(username="director"))
        self.cookies = deepcopy(self.client.cookies)
        self.views = dict(every_route())
        self.poll_caches = [one for one in gc.get_objects() if type(one) is PollCache]
        self.costs: dict[Key, Cost] = {}
        self.needed: set[Key] = set()
        self.faults: dict[Key, list[str]] = defaultdict(list)
        self.seen: set[object] = set()
        self.root = ""  # the route whose page, and what that leads to, is being walked

    def run(self) -> None:
        for route, view in self.views.items():
            methods = view.cls().allowed_methods if hasattr(view, "cls") else ["GET"]
            self.needed |= {(one, route) for one in methods if one not in {"HEAD", "OPTIONS"}}
        for name in self.scenes:
            planned = {one.reached_from for one in (self.plan or {}).values() if one.scene == name}
            for method, route in sorted(self.needed):
                if self.plan is None or route in planned:
                    self.root = route
                    self._try(name, method, route)

    def uncovered(self) -> dict[Key, list[str]]:
        planned = {key for key in self.plan or () if key[0] != "run"}
        missing = sorted((planned or self.needed) - self.costs.keys())
        return {key: self.faults[key] for key in missing if re.search(self.only, key[1])}

    def _is_wanted(self, key: Key, scene: str) -> bool:
        if not re.search(self.only, key[1]) or not inputs.suits(key[1], self.scenes[scene]):
            return False
        if self.plan is not None:
            return key in self.plan and self.plan[key].scene == scene and key not in self.costs
        # An event's pages are measured in play and once it is over, and the dearer counts.
        return key not in self.costs or (key[0] == "GET" and scene == "finished")

    def _try(self, scene: str, method: str, route: str) -> None:
        values, is_api = self.scenes[scene], route.startswith("api/")
        key, url = (method, route), inputs.address(route, values)
        if url is None or (is_api and not self._is_wanted(key, scene)):
            return
        if method == "GET":
            self._visit(scene, url)
        elif is_api:
            body = inputs.api_body(method, route, values)
            self._measure(key, scene, url, partial(self._call_api, method, url, body))
        elif self._is_wanted(key, scene) and (fields := inputs.unprompted(route, values)):
            self._press(scene, Press(url, False, fields, {}))

    def _visit(self, scene: str, url: str) -> None:
        key = ("GET", _route_of(url))
        if url in self.seen or key not in self.needed or not self._may_lead_somewhere(key, scene):
            return
        self.seen.add(url)
        send = partial(self.client.get, url)
        response = self._measure(key, scene, url, send) or self._send(send)[0]
        if response.status_code == 405:
            self.needed = self.needed - {key} | {("POST", key[1])}
            self._try(scene, "POST", key[1])
        self._follow(scene, url, response)

    def _may_lead_somewhere(self, key: Key, scene: str) -> bool:
        """A route that shows no buttons of its own is asked for only to be measured."""
        return self._is_wanted(key, scene) or not re.search(inputs.NO_NEW_BUTTONS, key[1])

    def _follow(self, scene: str, url: str, response: Any) -> None:
        if response.status_code != 200 or "html" not in response.get("Content-Type", ""):
            return
        page, tries = Page(response.text), defaultdict(int)
        for button in page.buttons:
            if target := page.target(button, url):
                key = ("POST", _route_of(urljoin(url, target)))
                tries[key] += 1
                self.needed.add(key)
                if self._is_wanted(key, scene) and tries[key] <= _MOST_TRIES:
                    press = page.press(button, url)
                    press.url = urljoin(url, press.url)
                    self._press(scene, press)
        for link in (urljoin(url, link) for link in page.links if "?" in link):
            kind = (scene, _route_of(link), *sorted(parse_qs(urlsplit(link).query)))
            if kind not in self.seen and not re.match(inputs.NOT_FOLLOWED, kind[1]):
                self.seen.add(kind)
                self._visit(scene, link)

    def _press(self, scene: str, press: Press) -> None:
        key = ("POST", _route_of(press.url))
        fields = inputs.typed_in(key[1], press, self.scenes[scene])
        send = partial(self._post, press.url, fields, press.is_htmx)
        response = self._measure(key, scene, press.url, send)
        if key not in self.costs:
            self.faults[key].append(f"with {', '.join(list(press.fields)[:25])}")
        elif response and "<token>" in _route_of(_next_page(response)):
            # The preview of a file needs its upload, so this one is not rolled back.
            self.client.cookies = deepcopy(self.cookies)
            self._visit(scene, _next_page(send()))
        elif response:
            self._follow(scene, press.url, response)

    def _post(self, url: str, fields: dict[str, Any], is_htmx: bool) -> Any:
        fields = inputs.with_files(fields) | {"idempotency_key": token_hex()}
        return self.client.post(url, fields, headers={"HX-Request": "true"} if is_htmx else {})

    def _call_api(self, method: str, url: str, body: dict[str, Any]) -> Any:
        send = getattr(self.client, method.lower())
        if "file" in body:
            return send(url, inputs.with_files(body))
        return send(url, body, "application/json")

    def _measure(self, key: Key, scene: str, url: str, send: Send) -> Any:
        """A quick request is sent twice, since the first may load code and templates."""
        if not self._is_wanted(key, scene):
            return None
        response, cost = self._send(send)
        if fault := self._fault(key, response):
            self.faults[key].append(f"{scene}: {fault}")
            return response
        again = self._send(send)[1] if cost.seconds < _SLOW else cost
        cost.seconds = min(cost.seconds, again.seconds)
        cost.queries, cost.scene, cost.path, cost.reached_from = (
            again.queries,
            scene,
            url,
            self.root,
        )
        tracemalloc.start()
        self._send(send)
        cost.memory = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        if key[0] == "GET" and self.plan is None:
            cost.public = self._send(send, signed_in=False)[0].status_code == 200
        if key not in self.costs or cost.seconds > self.costs[key].seconds:
            self.costs[key] = cost
        return response

    def _fault(self, key: Key, response: Any) -> str:
        """Why the request did not do its job, which would make it look cheap."""
        text = "" if response.streaming else response.content.decode(errors="replace")
        if response.status_code in inputs.usual_refusals(key[1]):
            return ""
        errors = [said for _, said in _REFUSAL.findall(text)] if key[0] != "GET" else []
        if response.status_code >= 400 or errors or (key[0] != "GET" and "errorlist" in text):
            return " ".join(f"{response.status_code} {' '.join(errors[:3]) or text[:200]}".split())
        queued = getattr(getattr(response.wsgi_request, "_messages", None), "_queued_messages", [])
        return " ".join(str(one) for one in queued if one.level_tag == "error")

    def _send(self, send: Send, *, signed_in: bool = True) -> tuple[Any, Cost]:
        self.client.cookies = deepcopy(self.cookies)
        if not signed_in:
            self.client.cookies.clear()
        # What is measured is the request that finds nothing kept from an earlier one.
        for cache in self.poll_caches:
            cache.slots.clear()
        kept_answers.forget_all()
        caches["rate_limits"].clear()
        self.counter = QueryCounter()
        with transaction.atomic(), confirmed(), connection.execute_wrapper(self.counter):
            began = time.process_time()
            response = send()
            size = len(b"".join(response) if response.streaming else response.content)
            seconds = time.process_time() - began
            asked = len(self.counter.queries)
            transaction.set_rollback(True)
        return response, Cost(seconds, asked, size, 0)
