from django.contrib.auth.views import LogoutView
from django.urls import path

from tournaments.web.accounts.views import staff, venue

console_routes = [
    path("sign-in/", staff.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("welcome/<slug:token>/", staff.welcome, name="welcome"),
    path("password/", staff.own_password, name="password"),
    path("open-to-room/", venue.open_to_room, name="open-to-room"),
    path("installation/", venue.installation, name="installation"),
    path("backups/", venue.backup_list, name="backups"),
    path("backups/<str:name>", venue.file, name="backup-file"),
    path("venue/logo.png", venue.logo, name="venue-logo"),
]
staff_routes = [
    path("staff/", staff.staff, name="staff"),
    path("staff/<int:account_id>/", staff.account, name="staff-account"),
    path("venue/", venue.venue_settings, name="venue"),
]
