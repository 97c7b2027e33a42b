"""Roles in the admin, and running a service from it."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from django.contrib import admin, messages
from django.http import HttpRequest

from tournaments.models import Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.money import format_money
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.actions import Action, duty_of
from tournaments.services.core.conversation import about, one_step
from tournaments.services.core.roles import Duty, duties_of
from tournaments.services.core.row_locks import lock_events_and_seasons
from tournaments.services.players import search
from tournaments.web.core.times import dated_name

if TYPE_CHECKING:
    ModelAdmin = admin.ModelAdmin[Any]
else:
    ModelAdmin = admin.ModelAdmin


class ReadOnlyAdmin(ModelAdmin):
    """Rows can be looked at. Any change is an action that calls a service."""

    reads = Duty.VIEW
    list_per_page = 50
    show_full_result_count = False

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.reads in duties_of(request.user)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_desk_permission(self, request: HttpRequest) -> bool:
        return Duty.DESK in duties_of(request.user)

    def has_floor_permission(self, request: HttpRequest) -> bool:
        return Duty.FLOOR in duties_of(request.user)

    def has_direct_permission(self, request: HttpRequest) -> bool:
        return Duty.DIRECT in duties_of(request.user)


def list_action(action: Action, description: str) -> Callable[[Any], Any]:
    """Puts a method in the list's menu, for those who may do the action."""

    def decorate(method: Any) -> Any:
        method.needs = action
        return admin.action(description=description, permissions=[duty_of(action).value])(method)

    return decorate


def for_each(
    request: HttpRequest, rows: Iterable[Any], service: Callable[[Any], object], done: str
) -> None:
    """Runs the service for each row. One row's refusal is reported and does not stop the rest."""
    succeeded, rows = [], list(rows)
    several = len(rows) > 1
    # One step, so that the questions about all the rows are asked on one page.
    with one_step():
        if several:
            # The rows may be of any events, whose locks must all be taken before any other.
            lock_events_and_seasons()
        for row in rows:
            try:
                with one_step(), about(str(row) if several else ""):
                    service(row)
            except RuleError as error:
                messages.error(request, f"{row}: {error.detail}")
            else:
                succeeded.append(str(row))
    if succeeded:
        names = ", ".join(succeeded) if len(succeeded) <= 10 else f"{len(succeeded):,} rows"
        messages.success(request, f"{done}: {names}.")


def amount(minor: int, currency: str) -> str:
    return format_money(minor, currency, current_venue().locale, exact=True)


class EventFilter(admin.RelatedFieldListFilter):
    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> Any:
        return [(event.pk, dated_name(event)) for event in Tournament.objects.all()]


BY_EVENT = ("tournament", EventFilter)


@admin.display(description="Event", ordering="tournament")
def event_of(row: Any) -> str:
    return dated_name(row.tournament) if row.tournament else ""


class OfPlayerAdmin(ReadOnlyAdmin):
    """Searched by the player's name, in any case or accent."""

    list_filter = [BY_EVENT]
    ordering = ["-id"]

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        return queryset.filter(search.name_matches(search_term, self.search_fields[0])), False
