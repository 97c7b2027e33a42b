"""Who may do what. Services check this, so it holds alike in the console, admin and API."""

from enum import StrEnum
from typing import Any

from django.contrib.auth.models import AnonymousUser, Group, User
from django.db.models import QuerySet

from tournaments.models.prepared import prepared
from tournaments.rules.errors import RuleError

# None is the program itself: the clock, or a command run on the server.
Actor = User | AnonymousUser | None


class Duty(StrEnum):
    VIEW = "view"
    DESK = "desk"
    FLOOR = "floor"
    DIRECT = "direct"


ROLES: dict[str, frozenset[Duty]] = {
    "Director": frozenset(Duty),
    "Cashier": frozenset({Duty.VIEW, Duty.DESK}),
    "Floor": frozenset({Duty.VIEW, Duty.FLOOR}),
}
_REFUSALS = {
    Duty.VIEW: "This account has no role yet. Ask the director for one.",
    Duty.DESK: "Only a cashier or a director can do this.",
    Duty.FLOOR: "Only the floor or a director can do this.",
    Duty.DIRECT: "Only a director can do this.",
}
FORBIDDEN = "forbidden"


def duties_of(actor: Actor) -> frozenset[Duty]:
    if actor is None:
        return frozenset(Duty)
    if not actor.is_active:
        return frozenset()
    if actor.is_superuser:
        return frozenset(Duty)
    # A user object lives for one request, so a changed role holds from the next.
    if "_duties" not in actor.__dict__:
        names = _role_names(actor.pk)
        actor.__dict__["_duties"] = frozenset(d for name in names for d in ROLES.get(name, ()))
    return actor.__dict__["_duties"]


def require(actor: Actor, duty: Duty) -> None:
    if duty not in duties_of(actor):
        raise RuleError(FORBIDDEN, _REFUSALS[duty])


def account_of(actor: Actor) -> User | None:
    """The actor as a value for a foreign key."""
    return actor if isinstance(actor, User) else None


@prepared
def _role_names(user_id: int) -> QuerySet[Group, Any]:
    return Group.objects.filter(user=user_id).values_list("name", flat=True)
