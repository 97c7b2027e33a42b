"""Erasing a person's details, while every result and every amount stays."""

import html
import json
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote_plus

from django.contrib.admin.models import LogEntry
from django.db.models import Q, QuerySet
from django.utils import timezone

from tournaments.models import (
    AuditLine,
    Clock,
    Entry,
    Exclusion,
    IdempotencyKey,
    PayoutVersion,
    Player,
    PointsAdjustment,
    Ticket,
    Tournament,
    Upload,
    Void,
)
from tournaments.rules.errors import RuleError
from tournaments.rules.redaction import ERASED, redact
from tournaments.services.core import history
from tournaments.services.core.actions import Action
from tournaments.services.core.roles import Actor, Duty
from tournaments.services.entries.voids import UNDONE
from tournaments.services.players import exclusions
from tournaments.services.players.player_records import changing_players, records_of

ERASE_PLAYER = Action("erase_player", Duty.DIRECT)


_PERSONAL = ("name", "nickname", "email", "phone", "note")
_SHORTEST_PART = 3


def erase_player(actor: Actor, player: Player) -> None:
    """Also erases the records that were merged into this one. It cannot be undone."""
    ERASE_PLAYER.check(actor)
    with changing_players(player) as events:
        records = list(records_of(player))
        if refusal := erasure_refusal(player):
            raise refusal
        _erase_reasons_about(records)
        _erase_mentions(records, events)
        _erase_stored_answers(records)
        Exclusion.objects.filter(player__in=records).delete()
        # A list that waits between preview and import may name them.
        Upload.objects.filter(kind__in=["players", "history"]).delete()
        for record in records:
            Player.objects.filter(pk=record.pk).update(
                namesake=1,
                **dict.fromkeys(_PERSONAL, "") | {"name": f"Erased player {record.pk}"},
                nickname_only=False,
                other_names="",
                folded="",
                erased_at=timezone.now(),
            )
        summary = f"Erased the personal details of {history.mention(player.pk)}"
        history.record(actor, None, ERASE_PLAYER, summary)
    player.refresh_from_db()


def erasure_warnings(player: Player) -> list[str]:
    warnings = [
        f"Erasing ends the {str(one).lower()}: nothing will stop this person registering again."
        for one in exclusions.in_force().filter(player=player)[:1]
    ]
    held = Ticket.objects.unspent().filter(player=player)
    return warnings + [f"{ticket} is unspent. Nothing will say who holds it." for ticket in held]


def erasure_refusal(player: Player) -> RuleError | None:
    live = Entry.objects.filter(
        player__in=records_of(player),
        status__in=[Entry.Status.ACTIVE, Entry.Status.WAITING, Entry.Status.BAGGED],
        tournament__status__in=[Tournament.Status.OPEN, Tournament.Status.RUNNING],
    ).first()
    if live is None:
        return None
    return RuleError(
        "still_playing",
        f"{player} is still in {live.tournament}. Erase the details once they are out or it has "
        "finished, or void the entry first.",
    )


def _erase_reasons_about(records: Sequence[Player]) -> None:
    """Whole, since "taken ill" is personal with or without a name in it."""
    about = Q(*(("summary__contains", history.mention(r.pk)) for r in records), _connector=Q.OR)
    AuditLine.objects.exclude(reason="").filter(about).update(reason=ERASED)
    PointsAdjustment.objects.filter(player__in=records).update(reason=ERASED)
    Void.objects.filter(purchase__entry__player__in=records).exclude(reason=UNDONE).update(
        reason=ERASED
    )


def _erase_mentions(records: Sequence[Player], events: Sequence[Tournament]) -> None:
    """A single word may be anyone's, or no name at all, so it goes only from their own events."""
    details = _details(records)
    anywhere = [text for text in details if not text.isalpha() or not text.isascii()]
    parts = [part for r in records for part in r.name.split() if len(part) >= _SHORTEST_PART]
    for model, field in (
        (AuditLine, "reason"),
        (Void, "reason"),
        (PayoutVersion, "reason"),
    ):
        _redact_column(model.objects.filter(tournament__in=events), field, details + parts)
        _redact_column(model.objects.exclude(tournament__in=events), field, anywhere)
    clocks = Clock.objects.filter(flight__tournament__in=events)
    _redact_column(clocks, "message", details + parts)
    _redact_column(Clock.objects.exclude(pk__in=clocks), "message", anywhere)
    for field in ("reason", "lifted_because"):
        _redact_column(Exclusion.objects.all(), field, anywhere)
    _redact_column(Player.objects.all(), "note", anywhere)
    _redact_column(PointsAdjustment.objects.all(), "reason", anywhere)
    _redact_column(LogEntry.objects.all(), "object_repr", details)


def _details(records: Sequence[Player]) -> list[str]:
    return [text for r in records for text in (r.name, r.nickname, r.email, r.phone) if text]


def _redact_column(rows: QuerySet[Any], field: str, phrases: list[str]) -> None:
    longest = rows.model._meta.get_field(field).max_length
    for pk, text in rows.exclude(**{field: ""}).order_by().values_list("pk", field):
        if (redacted := redact(text, phrases)) != text:
            rows.model.objects.filter(pk=pk).update(**{field: redacted[:longest]})


def _erase_stored_answers(records: Sequence[Player]) -> None:
    """The keys stay: without its key, a late retry would be charged a second time."""
    ids, phrases = [record.pk for record in records], _details(records)
    for key in IdempotencyKey.objects.iterator():
        stored = [key.headers, key.notices, bytes(key.body).decode(errors="replace")]
        if (redacted := _without(stored, ids, phrases)) != stored:
            key.headers, key.notices, body = redacted
            key.headers.pop("Content-Length", None)
            key.body = body.encode()
            key.save(update_fields=["headers", "notices", "body"])


def _without(value: Any, ids: list[int], phrases: list[str]) -> Any:
    """`value` is JSON, a part of it, a page or a header."""
    if isinstance(value, list):
        return [_without(inner, ids, phrases) for inner in value]
    if isinstance(value, dict):
        # Known by id as well, in case the answer holds a name that has been changed since.
        theirs = value.get("id" if "nickname" in value else "player") in ids
        return {
            name: ERASED if theirs and name in _PERSONAL else _without(inner, ids, phrases)
            for name, inner in value.items()
        }
    if not isinstance(value, str):
        return value
    if value.startswith(("{", "[")):
        try:
            parsed = json.loads(value)
        except ValueError:
            pass
        else:
            redacted = _without(parsed, ids, phrases)
            return value if redacted == parsed else json.dumps(redacted)
    if value.startswith("/") and "?" in value:
        path, query = value.split("?", 1)
        return value if redact(unquote_plus(query), phrases) == unquote_plus(query) else path
    return redact(value, phrases + [html.escape(phrase) for phrase in phrases])
