"""Actions: the kinds of line in the history, who may do each, and how it is undone."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from tournaments.services.core.roles import Actor, Duty, require

if TYPE_CHECKING:
    from tournaments.services.core.change import Change

# An undoer takes the data that was logged as `undo`. It may return a sentence that says what else
# it had to change.
Undoer = Callable[["Change", dict[str, Any]], str | None]
_Undoer = TypeVar("_Undoer", bound=Undoer)

# Each action by its kind. Importing a service declares its actions.
DECLARED: dict[str, "Action"] = {}
UNDOABLE: dict[str, "Action"] = {}


@dataclass(eq=False)
class Action:
    """One thing that can be done. Declare it once, at the top of the service that does it."""

    kind: str  # stored in the history, so it never changes once released
    duty: Duty | None  # None if it only follows another action, or its service checks the role
    undo_duty: Duty | None = None  # None if it cannot be undone
    if_cancelled: bool = False  # whether it may still be done, or undone, in a cancelled event
    cash_only: bool = False  # it cannot alter a result, so a finished event's rows are left alone
    if_closed: bool = False  # whether it may be done, or undone, after the books are closed
    of_flight: bool = False  # it happens in one flight, which its line of history records
    keeps_winnings: bool = False  # it leaves nobody overpaid, so that check is skipped for speed
    undoer: Undoer | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        DECLARED.setdefault(self.kind, self)
        if self.undo_duty and UNDOABLE.setdefault(self.kind, self) is not self:
            raise ValueError(f"The action {self.kind!r} is declared twice.")

    def check(self, actor: Actor) -> None:
        """Refuses an actor who may not do this."""
        if self.duty:
            require(actor, self.duty)

    def undone_by(self, undoer: _Undoer) -> _Undoer:
        """Decorates the function that reverses this action."""
        if self.undo_duty is None or self.undoer:
            raise ValueError(f"The action {self.kind!r} needs an undo_duty and only one undoer.")
        self.undoer = undoer
        return undoer


def duty_of(needed: Action | Duty) -> Duty:
    """The duty that an action needs. Any staff may try one whose service checks the role."""
    if isinstance(needed, Action):
        return needed.duty or Duty.VIEW
    return needed


UNDO = Action("undo", None)
