from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from tournaments.services.core.actions import duty_of
from tournaments.services.core.roles import Duty, require


class HasDuty(BasePermission):
    """A view's `reads` is a duty. Its `writes` is an action, or an action for each method."""

    def has_permission(self, request: Request, view: object) -> bool:
        if not request.user.is_authenticated:
            return False
        if request.method in SAFE_METHODS:
            needed = getattr(view, "reads", Duty.VIEW)
        else:
            needed = getattr(view, "writes", Duty.DIRECT)
        if isinstance(needed, dict):
            needed = needed.get(request.method, Duty.DIRECT)
        require(request.user, duty_of(needed))
        return True
