from django.contrib.auth.views import LogoutView
from django.urls import path

from tournaments.web.accounts.views import backups, open_to_room, own_account, staff
from tournaments.web.core import manual
from tournaments.web.core.actions import View

# The admin routes these too, under the same names.
staff_routes: list[tuple[str, View, str]] = [
    ("staff/", staff.staff, "staff"),
    ("staff/<int:account_id>/", staff.account, "staff-account"),
]

urlpatterns = [
    path("sign-in/", own_account.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("welcome/<slug:token>/", own_account.welcome, name="welcome"),
    path("password/", own_account.own_password, name="password"),
    *(path(route, view, name=name) for route, view, name in staff_routes),
    path("open-to-room/", open_to_room.page, name="open-to-room"),
    path("installation/", open_to_room.installation, name="installation"),
    path("help/", manual.page, name="help"),
    path("help/docs/<slug:name>.md", manual.page, name="help-page"),
    path("help/docs/images/<slug:name>.png", manual.picture, name="help-picture"),
    path("backups/", backups.page, name="backups"),
    path("backups/<str:name>", backups.file, name="backup-file"),
]
