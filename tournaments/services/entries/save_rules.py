"""A save is agreed by the players who are left, so whoever went out before it gains nothing."""

from tournaments.models import AuditLine, Elimination, Tournament
from tournaments.rules.errors import RuleError
from tournaments.services.payouts.payout_copy import saves_in_force


def latest_save(tournament: Tournament) -> AuditLine | None:
    if tournament.payout_mode != Tournament.PayoutMode.AMOUNTS:
        return None
    return next(iter(saves_in_force(tournament)), None)


def saves_since(elimination: Elimination) -> int:
    """How many of the saves in force were made after this player went out."""
    event = elimination.tournament
    if latest_save(event) is None:
        return 0
    saves = saves_in_force(event)
    later = event.history.filter(undo__has_key="eliminations", pk__gt=saves[-1].pk).values_list(
        "pk", "undo"
    )
    recorded = max(
        (pk for pk, undo in later if undo and elimination.pk in undo["eliminations"]), default=0
    )
    return sum(save.pk > recorded for save in saves)


def refuse_if_field_shrank(tournament: Tournament) -> None:
    """Refuses to shrink the field after a save: those who are out would move up to saved places."""
    if save := latest_save(tournament):
        version = tournament.payout_versions.filter(reason=save.reason).last()
        if version and tournament.entries.counted().count() < version.entries:
            raise RuleError(
                "save_agreed", "The players agreed a save on the field as it stands. Undo it first."
            )
