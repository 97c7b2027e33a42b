"""Erasing a person's details, while every result and every amount stays."""

import html
import json
from collections.abc import Sequence
from functools import partial, reduce
from operator import or_
from pathlib import Path
from typing import Any
from urllib.parse import unquote_plus

from django.contrib.admin.models import LogEntry
from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone

from tournaments.models import (
    AuditLine,
    Entry,
    Exclusion,
    IdempotencyKey,
    Penalty,
    Player,
    PointsAdjustment,
    Ticket,
    Tournament,
    Upload,
    Void,
)
from tournaments.rules.errors import RuleError
from tournaments.rules.names import ERASED, redact
from tournaments.services.backups import wal
from tournaments.services.coming.people import forget
from tournaments.services.core import conversation, history
from tournaments.services.core.actions import Action
from tournaments.services.core.roles import Actor, Duty
from tournaments.services.entries.voids import UNDONE
from tournaments.services.players import exclusions, profiles
from tournaments.services.players.player_records import changing_players, records_of
from tournaments.services.records.erased_text import details_of, erase_mentions

ERASE_PLAYER = Action("erase_player", Duty.DIRECT)


_PERSONAL = [name for name in profiles.DETAILS if name != "nickname_only"]


def erase_player(actor: Actor, player: Player, *, keep_block: bool = True) -> None:
    """Erases a player, and the records that were merged into theirs. It cannot be undone.

    With `keep_block`, an exclusion still recognises the person until its term ends.
    """
    ERASE_PLAYER.check(actor)
    with changing_players(player) as events:
        if refusal := erasure_refusal(player):
            raise refusal
        blocks = exclusions.blocks_to_keep(player)
        conversation.ask(*(_question(player, block, keep_block) for block in blocks))
        conversation.warn(*erasure_warnings(player))
        erase_details(player, events)
        Exclusion.objects.bulk_create(blocks if keep_block else [])
        summary = f"Erased the personal details of {history.mention(player.pk)}"
        history.record(actor, None, ERASE_PLAYER, summary)
        if connection.vendor == "sqlite":
            transaction.on_commit(partial(wal.wipe, Path(connection.settings_dict["NAME"])))
    player.refresh_from_db()


def erase_details(player: Player, events: Sequence[Tournament]) -> None:
    """Erases without asking, as a restore must. Call it inside `changing_players`."""
    records = list(records_of(player))
    forget(records)
    _erase_reasons_about(records)
    erase_mentions(records, events)
    _erase_admin_history(records)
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
            former_details=None,
            folded="",
            erased_at=timezone.now(),
        )


def _question(player: Player, exclusion: Exclusion, keep_block: bool) -> str:
    excluded = f"{player} {exclusions.term_of(exclusion)}."
    if keep_block:
        return (
            f"{excluded} The block is kept for its term: the desk is asked about anyone new who "
            "has their name, email address or phone number. Erasing cannot be undone."
        )
    return f"{excluded} Erasing ends that: nothing will stop this person registering again."


def erasure_warnings(player: Player) -> list[str]:
    theirs = Ticket.objects.outstanding().filter(player=player)
    return [f"{ticket} is unspent. Nothing will say who holds it." for ticket in theirs]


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
    """Erases whole reasons, since "taken ill" is personal with or without a name in it."""
    about = reduce(or_, (Q(summary__contains=history.mention(one.pk)) for one in records))
    AuditLine.objects.exclude(reason="").filter(about).update(reason=ERASED)
    Penalty.objects.filter(entry__player__in=records).exclude(reason="").update(reason=ERASED)
    PointsAdjustment.objects.filter(player__in=records).update(reason=ERASED)
    Void.objects.filter(purchase__entry__player__in=records).exclude(reason=UNDONE).update(
        reason=ERASED
    )


def _erase_admin_history(records: Sequence[Player]) -> None:
    for pk, text in LogEntry.objects.values_list("pk", "object_repr"):
        if (redacted := redact(text, details_of(records))) != text:
            LogEntry.objects.filter(pk=pk).update(object_repr=redacted[:200])


def _erase_stored_answers(records: Sequence[Player]) -> None:
    """Redacts stored answers but keeps their keys, or a late retry would be charged again."""
    ids, phrases = [record.pk for record in records], details_of(records)
    for key in IdempotencyKey.objects.iterator():
        stored = [key.headers, key.notices, bytes(key.body).decode(errors="replace")]
        if (redacted := _without(stored, ids, phrases)) != stored:
            key.headers, key.notices, body = redacted
            key.headers.pop("Content-Length", None)
            key.body = body.encode()
            key.save(update_fields=["headers", "notices", "body"])


def _without(value: Any, ids: list[int], phrases: list[str]) -> Any:
    """Redacts a person from `value`, which is JSON, a part of it, a page or a header."""
    if isinstance(value, list):
        return [_without(inner, ids, phrases) for inner in value]
    if isinstance(value, dict):
        # The player is also recognised by id, in case their name has changed since the answer.
        theirs = value.get("id" if "nickname" in value else "player") in ids
        erased = {*_PERSONAL, "reason"}
        return {
            name: ERASED if theirs and name in erased else _without(inner, ids, phrases)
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
