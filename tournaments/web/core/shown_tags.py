"""Hidden fields that say what a screen showed. See `services/core/shown.py`."""

from collections.abc import Iterable
from typing import Any

from django import template
from django.db.models import Model
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from tournaments.services.core.shown import FACTS, PLAYER_DETAILS

register = template.Library()


@register.simple_tag
def saw(fact: str, row: Model) -> SafeString:
    """Every button of the form is refused once this fact about the row has changed."""
    token = FACTS[fact].tokens([row.pk])[row.pk]
    return format_html('<input type="hidden" name="saw" value="{}">', token)


@register.simple_tag
def saw_each(fact: str, rows: Iterable[Any], only_if: str = "") -> SafeString:
    """As `saw`, for a list. A row that holds an entry stands for that entry.

    `only_if` leaves out those that the press does not act on. With "out={}" an entry counts if its
    id is posted as `out`. With "stack-{}" it counts if the box of that name was typed over.
    """
    entries = [getattr(row, "entry", row) for row in rows]
    tokens = FACTS[fact].tokens([entry.pk for entry in entries if entry])
    name = f"saw:{only_if}" if only_if else "saw"
    fields = ((name.format(pk), token) for pk, token in tokens.items())
    return format_html_join("", '<input type="hidden" name="{}" value="{}">', fields)


@register.simple_tag
def saw_details(player: Model) -> SafeString:
    """A box that is typed over is refused if someone else has changed that detail too."""
    fields = ((name, FACTS[name].tokens([player.pk])[player.pk]) for name in PLAYER_DETAILS)
    return format_html_join("", '<input type="hidden" name="saw:{}" value="{}">', fields)
