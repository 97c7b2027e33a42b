"""Events in the admin: the list, its actions and the settings form."""

from functools import partial
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html

from tournaments.models import HouseStructure, SavedStructure, Season, Tournament
from tournaments.models.prices import PRICE_SETTINGS
from tournaments.rules.errors import RuleError, invalid
from tournaments.services.entries import registration_window
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.events.fixed_by_play import has_taken_money
from tournaments.services.floor import levels
from tournaments.services.payouts import house_structures
from tournaments.services.payouts.figures import Figures
from tournaments.services.series.later_nights import undecided_changes
from tournaments.web.core.admin import ReadOnlyAdmin, amount, for_each, list_action
from tournaments.web.core.forms import ListForm, show_refusal
from tournaments.web.core.times import day_of, short_date
from tournaments.web.events.admin.inlines import (
    ExtraPrizeInline,
    LevelInline,
    PayoutLineInline,
    UncheckedForm,
)
from tournaments.web.events.forms import settings

# The admin makes a box for each column by itself. The price list's boxes must be declared.
PriceBoxes: Any = type(
    "PriceBoxes",
    (forms.Form,),
    {name: settings.form_field(field) for name, field in PRICE_SETTINGS.items()},
)
# The boxes of a new event that choose something kept, in place of typing its rows.
_IN_PLACE_OF_ROWS: dict[type, str] = {
    LevelInline: "saved_structure",
    PayoutLineInline: "house_structure",
}


class TournamentForm(settings.SettingsForm, PriceBoxes, UncheckedForm):
    refusal: RuleError | None = None
    house_structure = forms.ModelChoiceField(
        HouseStructure.objects.all(),
        label="House payout structure",
        required=False,
        empty_label="None: pay as set below",
    )
    saved_structure = forms.ModelChoiceField(
        SavedStructure.objects.defer("levels"),
        label="Saved blind structure",
        required=False,
        empty_label="None: make levels to suit",
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        options["instance"] = options.get("instance") or settings.blank_event()
        super().__init__(*args, **options)
        self.initial = self.instance.price_settings | self.initial
        self.show_event(self.instance)

    def clean(self) -> dict[str, Any]:
        super().clean()
        if self.refusal:
            show_refusal(self, self.refusal)
        for name in ("paid_percent", "paid_places"):
            if self.cleaned_data.get("house_structure") and self.cleaned_data.get(name):
                self.add_error(name, "The house structure says who is paid. Clear one of the two.")
        return self.cleaned_data


def _folded(title: str, names: str) -> Any:
    return (title, {"fields": names.split(), "classes": ["collapse"]})


@admin.register(Tournament)
class TournamentAdmin(ReadOnlyAdmin):
    form = TournamentForm
    fieldsets = [
        (None, {"fields": tuple(settings.BASICS.split())}),
        *(_folded(title, names) for title, names in settings.FOLDS.items()),
        *(_folded(title, names) for title, names in settings.FORMATS.values()),
    ]
    inlines = [LevelInline, PayoutLineInline, ExtraPrizeInline]
    list_display = ["name", "status", "day", "price", "entries", "left", "pool", "links"]
    list_filter = ["status", "registration", "season", "starts_at"]
    list_per_page = 25
    search_fields = ["name"]
    actions = ["publish", "start", "close_registration", "close_books", "copy"]
    view_on_site = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_direct_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_direct_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Events are deleted one at a time, and only before their first sale."""
        return bool(obj) and self.has_direct_permission(request) and not has_taken_money(obj)

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj and self.has_change_permission(request):
            left_off = settings.left_off_the_page(obj, request.POST)
            fieldsets = [
                (title, options | {"fields": [n for n in options["fields"] if n not in left_off]})
                for title, options in self.fieldsets
            ]
            return [*fieldsets, (None, {"fields": ["reason", "seen", "shown", "pays_by"]})]
        if obj:
            return self.fieldsets
        kept: dict[str, Any] = {
            "house_structure": HouseStructure,
            "saved_structure": SavedStructure,
        }
        # A box that was posted is read even if its last row has gone, so that the form says so.
        offered = [n for n, model in kept.items() if n in request.POST or model.objects.exists()]
        return [(None, {"fields": [*settings.BASICS.split(), *offered]}), *self.fieldsets[1:]]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        season = Season.objects.filter(pk=ListForm(request.GET).read()["season"] or 0).first()
        return {"season": season.pk, "currency": season.currency} if season else {}

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        return settings.form_field(db_field)

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **options: Any
    ) -> Any:
        form: Any = super().get_form(request, obj, change, **options)
        form.refusal = request.META.get("finaltable.refusal")
        return form

    def changeform_view(self, request: HttpRequest, *args: Any, **options: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **options)
        except RuleError as error:
            # Everything was rolled back. The second pass shows why, with the input still there.
            request.META["finaltable.refusal"] = error
            return super().changeform_view(request, *args, **options)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **options: Any) -> Any:
        event = self.get_object(request, object_id)
        if event and request.method == "GET" and not self.has_change_permission(request):
            return redirect("admin:run", event.pk)
        return super().change_view(request, object_id, *args, **options)

    def response_post_save_change(self, request: HttpRequest, obj: Any) -> Any:
        """A night of a series goes to the page that asks whether the later nights change too."""
        if undecided_changes(obj):
            return redirect("admin:run", obj.pk)
        return super().response_post_save_change(request, obj)

    def save_model(self, request: HttpRequest, obj: Tournament, form: Any, change: bool) -> None:
        values = form.settings()
        if change:
            reason, seen = form.cleaned_data["reason"], form.revision()
            event_setup.update_event(request.user, obj, values, reason=reason, seen=seen)
        else:
            obj.pk = event_setup.create_event(request.user, **values).pk
            obj.refresh_from_db()
            if structure := form.cleaned_data["house_structure"]:
                house_structures.apply(request.user, obj, structure.pk)
            if saved := form.cleaned_data["saved_structure"]:
                game = levels.game_for_saved(saved, obj)
                levels.set_levels(request.user, obj, levels.saved_levels(saved), game=game)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        for inline, formset in zip(self.inlines, formsets, strict=True):
            if formset.has_changed():
                chosen = _IN_PLACE_OF_ROWS.get(inline, "")
                if form.cleaned_data.get(chosen):
                    raise invalid(chosen, "Rows are typed below as well. Clear one of the two.")
                inline.store(request.user, form.instance, formset.rows)  # type: ignore[attr-defined]

    def construct_change_message(self, *args: Any, **options: Any) -> list[Any]:
        """The event's own history says what changed."""
        return []

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        return [str(event) for event in objs], {"events": len(objs)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Tournament) -> None:
        event_setup.delete_event(request.user, obj)

    @admin.display(description="Date", ordering="starts_at")
    def day(self, event: Tournament) -> str:
        return short_date(day_of(event), "weekday")

    @admin.display(description="Buy-in", ordering="buy_in")
    def price(self, event: Tournament) -> str:
        return amount(event.buy_in, event.currency)

    def entries(self, event: Tournament) -> int:
        return _figures(event).field.entries

    def left(self, event: Tournament) -> int:
        return _figures(event).field.left

    @admin.display(description="Prize pool")
    def pool(self, event: Tournament) -> str:
        return amount(_figures(event).pool.prize_pool, event.currency)

    @admin.display(description="Open")
    def links(self, event: Tournament) -> str:
        return format_html(
            '<a href="{}">Run</a> · <a href="{}">Console</a>',
            reverse("admin:run", args=[event.pk]),
            event.get_absolute_url(),
        )

    @list_action(lifecycle.PUBLISH, "Publish")
    def publish(self, request: HttpRequest, chosen: QuerySet[Tournament]) -> None:
        for_each(request, chosen, partial(lifecycle.publish, request.user), "Published")

    @list_action(lifecycle.START_EVENT, "Start")
    def start(self, request: HttpRequest, chosen: QuerySet[Tournament]) -> None:
        def start(event: Tournament) -> None:
            flight = event.current_flight
            warnings = lifecycle.start_warnings(flight)
            lifecycle.start(request.user, event, accepted=warnings, flight=flight)

        for_each(request, chosen, start, "Started")

    @list_action(registration_window.CLOSE_REGISTRATION, "Close registration")
    def close_registration(self, request: HttpRequest, chosen: QuerySet[Tournament]) -> None:
        close = partial(registration_window.close_registration, request.user)
        for_each(request, chosen, close, "Registration closed")

    @list_action(lifecycle.CLOSE_BOOKS, "Close the books")
    def close_books(self, request: HttpRequest, chosen: QuerySet[Tournament]) -> None:
        for_each(request, chosen, partial(lifecycle.close_books, request.user), "Books closed")

    @list_action(event_setup.CREATE_EVENT, "Copy as a new event")
    def copy(self, request: HttpRequest, chosen: QuerySet[Tournament]) -> None:
        for_each(request, chosen, partial(event_setup.copy_event, request.user), "Copied")


def _figures(event: Tournament) -> Figures:
    """The event's figures, worked out once and shared by the columns of its row."""
    return event.__dict__.setdefault("_figures", Figures(event))
