from django.contrib.auth.views import LogoutView
from django.urls import path

from tournaments.web.accounts.views import backups, open_to_room, own_account, staff, venue

console_routes = [
    path("sign-in/", own_account.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("welcome/<slug:token>/", own_account.welcome, name="welcome"),
    path("password/", own_account.own_password, name="password"),
    path("open-to-room/", open_to_room.page, name="open-to-room"),
    path("installation/", open_to_room.installation, name="installation"),
    path("backups/", backups.page, name="backups"),
    path("backups/<str:name>", backups.file, name="backup-file"),
    path("venue/logo.png", venue.logo, name="venue-logo"),
]

staff_routes = [
    path("staff/", staff.staff, name="staff"),
    path("staff/<int:account_id>/", staff.account, name="staff-account"),
    path("venue/", venue.settings, name="venue"),
]
