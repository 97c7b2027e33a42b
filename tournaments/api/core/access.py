from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from tournaments.services.core.roles import Duty, require


class HasDuty(BasePermission):
    """A view's `reads` and `writes` name the duty needed. By default only directors write."""

    def has_permission(self, request: Request, view: object) -> bool:
        if not request.user.is_authenticated:
            return False
        if request.method in SAFE_METHODS:
            require(request.user, getattr(view, "reads", Duty.VIEW))
        else:
            require(request.user, getattr(view, "writes", Duty.DIRECT))
        return True
