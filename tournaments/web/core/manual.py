"""The manual, from the pages that ship in the package. Its addresses mirror the repository's."""

from functools import cache

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_safe
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

# By the module of a screen's view. The first that fits is taken.
_PAGES = {
    "icm.": "final-table",
    "open_to_room": "floor#open-to-the-room",
    "paired_tvs": "floor#the-rooms-tvs",
    "floor.levels": "floor#blind-structures",
    "floor.tables": "floor#seating",
    ".floor.": "floor",
    "takings": "festivals#takings",
    "envelopes": "festivals#mystery-bounties",
    "tickets": "festivals#tickets",
    "exclusions": "festivals#exclusions",
    "flights": "festivals#flights",
    "seasons": "leagues",
    "payouts": "payouts",
    "imports": "files",
    "backups": "backups",
    ".cash": "closing-up",
    "players": "closing-up#players",
    "accounts.staff": "deployment",
    "accounts": "before-play#the-venue-and-its-staff",
    "entries": "before-play#register-players",
    "events": "before-play#set-up-an-event",
    ".play.": "during-play",
    "admin": "during-play#from-the-admin",
}


def help_link(request: HttpRequest) -> str:
    module = request.resolver_match.func.__module__ if request.resolver_match else ""
    for part, target in _PAGES.items():
        if part in module:
            name, mark, heading = target.partition("#")
            return reverse("help-page", args=[name]) + mark + heading
    return reverse("help")


@cache
def _rendered(name: str) -> tuple[str, str]:
    file = settings.ASSETS / (f"docs/{name}.md" if name else "README.md")
    if not file.is_file():
        raise Http404("The manual has no such page.")
    markdown = MarkdownIt("js-default").use(anchors_plugin, max_level=3)
    text = file.read_text("utf-8")
    tokens = markdown.parse(text)
    for token in tokens:
        if token.attrs.pop("style", None) == "text-align:right":  # The content policy forbids it.
            token.attrs["class"] = "num"
        if token.type == "table_open":
            token.attrs["tabindex"] = 0
        for link in (child for child in token.children or () if child.type == "link_open"):
            if str(link.attrs["href"]).startswith(("../tests/", "tournaments/")):
                link.attrs.clear()  # These files are not served.
    html = markdown.renderer.render(tokens, markdown.options, {})
    return text.partition("\n")[0].lstrip("# "), html


@require_safe
def page(request: HttpRequest, name: str = "") -> HttpResponse:
    title, html = _rendered(name)
    return render(request, "core/manual.html", {"title": title, "html": mark_safe(html)})


@require_safe
def picture(request: HttpRequest, name: str) -> HttpResponse:
    file = settings.ASSETS / f"docs/images/{name}.png"
    if not file.is_file():
        raise Http404("The manual has no such picture.")
    return HttpResponse(file.read_bytes(), "image/png")
