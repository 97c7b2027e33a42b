"""The box in which a game is typed, or picked from the usual ones."""

from typing import Any

from django import forms
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from tournaments.rules.games import MAX_GAME, SUGGESTED_GAMES


class GameInput(forms.TextInput):
    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        list_id = f"id_{name}_list"
        box = super().render(name, value, {**(attrs or {}), "list": list_id}, renderer)
        options = format_html_join("", '<option value="{}">', ([game] for game in SUGGESTED_GAMES))
        return format_html('{}<datalist id="{}">{}</datalist>', box, list_id, options)


class GameField(forms.CharField):
    widget = GameInput

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=MAX_GAME, required=False, **options)
