"""The console's form for a new event and for its settings."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django import forms

from tournaments.models import Season, Tournament
from tournaments.rules.blinds import PRESETS
from tournaments.rules.games import games_in
from tournaments.services.events.event_rules import EXTRAS, SETTINGS
from tournaments.web.core.forms import box_text
from tournaments.web.events.forms.settings import (
    FLIGHTS,
    FOLDS,
    FORM_SETTINGS,
    FORMATS,
    SEASON,
    SettingsForm,
    form_field,
)

_FORMAT_SETTINGS = {key: names.split() for key, (_, names) in FORMATS.items()}
# Each box here shows once the box or the format beside it is in use, or while it has a value.
_NEEDS = {
    "bounty_optional": "bounty_for_anyone",
    "progressive": "bounty_cash_percent",
    "mystery": "mystery_from mystery_on_day_two",
    "rebuys": "rebuy_bounty rebuy_charity rebuy_staff",
    "addon_price": "addon_fee addon_chips max_addons max_extras addon_level addon_sizes "
    "addon_bounty addon_charity addon_staff",
    "dealer_addon_price": "dealer_addon_chips",
    "early_bonus_chips": "early_bonus_level",
    "late_stack": "full_stack_level",
    "ticket_for": "ticket_places",
    "season": "points_multiplier season_fund season_fund_percent from_fund points_formula",
}


@dataclass(frozen=True)
class Section:
    title: str
    fields: list[forms.BoundField]
    key: str = ""
    shown: bool = False

    @property
    def has_errors(self) -> bool:
        return any(field.errors for field in self.fields)


class EventForm(SettingsForm):
    """Each format is one tick, and its fields show only when it is ticked."""

    formats = forms.MultipleChoiceField(
        choices=[(key, title) for key, (title, _) in FORMATS.items()], required=False
    )
    preset = forms.ChoiceField(
        label="Blind levels",
        choices=[
            ("", "To suit the players"),
            *((name, f"{name.title()}, {pace.minutes} minutes") for name, pace in PRESETS.items()),
        ],
        help_text="With a finish time, the length of the levels follows from that.",
        required=False,
    )

    def __init__(self, data: Any, event: Tournament) -> None:
        initial = {name: getattr(event, name) for name in FORM_SETTINGS}
        initial["formats"] = [key for key in FORMATS if _uses(event, key)]
        super().__init__(data, initial=initial)
        self.fields.update({name: form_field(SETTINGS[name]) for name in FORM_SETTINGS})
        self.show_event(event, "formats")
        for needed, names in _NEEDS.items():
            for name in names.split():
                usual = box_text(self.fields[name], SETTINGS[name].get_default())
                held = self.typed(name) if self.is_bound else self.stored[name]
                if held in ("", usual):
                    self.fields[name].widget.attrs["data-needs"] = needed

    def to_save(self) -> set[str]:
        """Ticking or unticking a format saves all of its settings."""
        ticked, before = (
            set(self.typed("formats").split()),
            set(self.first_shown("formats").split()),
        )
        switched = {n for key in FORMATS if key in ticked ^ before for n in _FORMAT_SETTINGS[key]}
        names = super().to_save() - set(self._unused()) | switched
        if self.is_bound and "season" not in self.data:
            names -= set(FOLDS[SEASON].split())  # The page had no such fold.
        if self.is_bound and "max_flights" not in self.data:
            names -= set(FOLDS[FLIGHTS].split())
        return names | {"currency"} if switched else names

    def clean(self) -> dict[str, Any]:
        for name in self._unused():
            self.errors.pop(name, None)
            self.cleaned_data[name] = None if name in EXTRAS else SETTINGS[name].get_default()
        super().clean()
        if "rebuy_price" in self._unused():
            # Other sections have boxes for parts of a rebuy's price.
            for part in EXTRAS["rebuy_price"][2:]:
                if self.cleaned_data.get(part) not in (None, 0, getattr(self.event, part)):
                    self.add_error(part, "This is part of a rebuy. Tick “Rebuys”, or clear it.")
        for key in self.cleaned_data.get("formats", []):
            amounts = _marks_of(key)
            if not any(self.cleaned_data.get(name, name in self.errors) for name in amounts):
                self.add_error(amounts[0], f"Give an amount, or untick “{FORMATS[key][0]}”.")
        return self.cleaned_data

    @property
    def format_sections(self) -> Iterator[Section]:
        for key, (title, names) in FORMATS.items():
            shown = key in (self["formats"].value() or [])
            yield Section(title, [self[name] for name in names.split()], key, shown)

    @property
    def folds(self) -> Iterator[Section]:
        hidden = set(self.left_off)
        if len(games_in(self.event.game)) == 1 and not self.event.hands_per_game:
            hidden.add("hands_per_game")
        for title, names in FOLDS.items():
            if title == SEASON and not Season.objects.exists():
                continue
            if title == FLIGHTS and not (self.event.pk and self.event.has_flights):
                continue
            bound = [self[name] for name in names.split() if name not in hidden]
            in_season = title == SEASON and bool(self["season"].value())
            yield Section(title, bound, shown=in_season)

    def _unused(self) -> list[str]:
        ticked = self["formats"].data or []
        unticked = [key for key in FORMATS if key not in ticked] if self.is_bound else []
        return [name for key in unticked for name in _FORMAT_SETTINGS[key]]


def _uses(event: Tournament, key: str) -> bool:
    if key == "satellite":
        return event.is_satellite or bool(event.ticket_places)
    return any(getattr(event, n) for n in _marks_of(key))


def _marks_of(key: str) -> list[str]:
    """The settings that show a format to be in use, if any one of them is set."""
    amounts = [name for name in _FORMAT_SETTINGS[key] if SETTINGS[name].default == 0]
    return amounts + {"charity": ["charity_name"], "satellite": ["ticket_for"]}.get(key, [])
