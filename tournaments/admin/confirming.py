"""The admin's actions on events that ask before going ahead in spite of a warning."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from tournaments.forms.buttons import ConfirmationForm
from tournaments.models import Tournament
from tournaments.rules.errors import RuleError
from tournaments.services.events import lifecycle
from tournaments.views.cash.cash_closing import closing_context


@dataclass(frozen=True)
class ConfirmedAction:
    name: str
    verb: str
    done: str
    service: Callable[..., list[str]]
    question: Callable[[Tournament], dict[str, Any]]  # the event and its warnings

    def run(self, request: HttpRequest, chosen: Iterable[Tournament]) -> HttpResponse | None:
        """Each event stands or falls alone. Those with warnings not yet seen are asked about."""
        form, events, questions = ConfirmationForm(request.POST), list(chosen), []
        for event in events:
            try:
                warnings = self.service(request.user, event, accepted=form.accepted_for(event))
            except RuleError as error:
                if error.code == lifecycle.UNCONFIRMED:
                    questions.append(self.question(event))
                else:
                    messages.error(request, f"{event}: {error.detail}")
            else:
                messages.success(request, " ".join([f"{self.done}: {event}.", *warnings]))
        from_run_page = form.read()["from_run_page"] and len(events) == 1
        back = reverse("admin:run", args=[events[0].pk]) if from_run_page else request.path
        if not questions:
            return redirect(back) if from_run_page else None
        context = {
            "title": f"{self.verb}?",
            "action": self.name,
            "verb": self.verb,
            "questions": questions,
            "from_run_page": from_run_page,
            "back": back,
        }
        template = "admin/tournaments/confirm.html"
        return render(request, template, admin.site.each_context(request) | context)


def _start_question(event: Tournament) -> dict[str, Any]:
    return {"event": event, "warnings": lifecycle.start_warnings(event)}


START = ConfirmedAction("start", "Start", "Started", lifecycle.start, _start_question)
CLOSE_BOOKS = ConfirmedAction(
    "close_books", "Close the books", "Books closed", lifecycle.close_books, closing_context
)
