"""The frame for pages that are routed under both the console and the admin."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

# What the admin has in place of a console page.
_IN_ADMIN = {
    "events": "index",
    "console": "run",
    "event-settings": "tournaments_tournament_change",
    "new-event": "tournaments_tournament_add",
    "player": "tournaments_player_change",
    "cash-desk": "tournaments_payment_desk",
}


def in_admin(request: HttpRequest) -> bool:
    return bool(request.resolver_match and request.resolver_match.namespace == "admin")


def link(request: HttpRequest, route: str, *args: Any) -> str:
    """The route's address on the side that this request came from."""
    return reverse(
        f"admin:{_IN_ADMIN.get(route, route)}" if in_admin(request) else route, args=args
    )


def framed(
    request: HttpRequest, part: str, title: str, status: int | None = None, **context: Any
) -> HttpResponse:
    """`part` is the page's own template. With an `event`, it is one of that event's pages.

    A `frame.html` in the same folder as `part` extends the usual frame with its own styles.
    Unless a `status` is given, a page whose `form` has errors is a 400.
    """
    if status is None:
        status = 400 if "form" in context and context["form"].errors else 200
    context |= {"title": title, "page_part": part, "in_console": not in_admin(request)}
    if context.get("event"):
        context["frame"] = "events/base.html"
    folder = part.rpartition("/")[0]
    return render_here(request, [f"{folder}/frame.html", "core/frame.html"], context, status)


def render_here(
    request: HttpRequest, template: str | list[str], context: dict[str, Any], status: int = 200
) -> HttpResponse:
    """For a whole page that extends `frame`."""
    if in_admin(request):
        context = admin.site.each_context(request) | context | {"frame": "core/page_admin.html"}
    return render(request, template, {"frame": "base.html"} | context, status=status)
