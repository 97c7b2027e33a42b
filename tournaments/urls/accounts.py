from django.contrib.auth.views import LogoutView
from django.urls import path

from tournaments.views import backups, manual
from tournaments.views.accounts import open_to_room, own_account, staff

urlpatterns = [
    path("sign-in/", own_account.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("welcome/<slug:token>/", own_account.welcome, name="welcome"),
    path("password/", own_account.own_password, name="password"),
    path("staff/", staff.staff, name="staff"),
    path("staff/<int:account_id>/", staff.account, name="staff-account"),
    path("open-to-room/", open_to_room.page, name="open-to-room"),
    path("installation/", open_to_room.installation, name="installation"),
    path("help/", manual.page, name="help"),
    path("help/docs/<slug:name>.md", manual.page, name="help-page"),
    path("help/docs/images/<slug:name>.png", manual.picture, name="help-picture"),
    path("backups/", backups.page, name="backups"),
    path("backups/<str:name>", backups.file, name="backup-file"),
]
