"""Writing the audit log, and reading it back as sentences."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from tournaments.models import AuditLine, Flight, Player, Tournament
from tournaments.services.core import conversation
from tournaments.services.core.actions import Action
from tournaments.services.core.roles import Actor, account_of

_MENTION = re.compile(r"\{player:(\d{1,18})\}")
_SEAT = re.compile(r"(,| at) table \d+, seat \d+")


def mention(player_id: int) -> str:
    """Stands for a player in a summary; the name is looked up when the line is read."""
    return f"{{player:{player_id}}}"


def record(
    actor: Actor,
    tournament: Tournament | None,
    kind: Action,
    summary: str,
    *,
    reason: str = "",
    undo: dict[str, Any] | None = None,
    flight: Flight | None = None,
) -> AuditLine:
    if undo is not None and kind.undo_duty is None:
        raise ValueError(f"The action {kind.kind!r} has no undo_duty, so it takes no undo data.")
    line = AuditLine.objects.create(
        tournament=tournament,
        flight=flight,
        actor=account_of(actor),
        kind=kind.kind,
        summary=summary,
        reason=reason,
        undo=undo,
    )
    conversation.note_tried(partial(_with_its_event, line))
    return line


def _with_its_event(line: AuditLine) -> str:
    """For a question. A seat is left out, since going ahead draws it afresh."""
    text = _SEAT.sub("", render([line])[0].text)
    return f"{line.tournament}: {text}" if line.tournament else text


@dataclass(frozen=True)
class HistoryLine:
    line: AuditLine
    text: str

    @property
    def who(self) -> str:
        actor = self.line.actor
        return (actor.get_full_name() or actor.get_username()) if actor else "Final Table"

    @property
    def undoable(self) -> bool:
        return self.line.undoable


def render(lines: Iterable[AuditLine]) -> list[HistoryLine]:
    lines = list(lines)
    ids = {int(found) for line in lines for found in _MENTION.findall(line.summary)}
    names = {pk: str(player) for pk, player in Player.objects.order_by().in_bulk(ids).items()}
    return [
        HistoryLine(line, _MENTION.sub(lambda m: names.get(int(m[1]), m[0]), line.summary))
        for line in lines
    ]
