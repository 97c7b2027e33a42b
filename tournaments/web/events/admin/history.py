"""The audit log in the admin: it is read-only, and a line can be undone."""

from functools import partial

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from tournaments.models import AuditLine
from tournaments.services import undo
from tournaments.services.core import history
from tournaments.services.core.actions import UNDO
from tournaments.web.core.admin import BY_EVENT, ReadOnlyAdmin, event_of, for_each, list_action


@admin.register(AuditLine)
class AuditLineAdmin(ReadOnlyAdmin):
    fields = ("at", "tournament", "actor", "what", "reason", "undone_at")
    list_display = ["at", event_of, "actor", "what", "reason", "undone_at"]
    list_filter = [BY_EVENT, "at"]
    list_select_related = ["tournament", "actor"]
    actions = ["undo"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[AuditLine]:
        lines = super().get_queryset(request)
        return lines if self.has_direct_permission(request) else lines.exclude(tournament=None)

    def what(self, line: AuditLine) -> str:
        return history.render([line])[0].text

    @list_action(UNDO, "Undo, latest first")
    def undo(self, request: HttpRequest, chosen: QuerySet[AuditLine]) -> None:
        for_each(request, chosen.order_by("-id"), partial(undo.undo, request.user), "Undone")
