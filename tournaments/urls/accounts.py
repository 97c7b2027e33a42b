from django.contrib.auth.views import LogoutView
from django.urls import path

from tournaments.views import accounts, backups, staff

urlpatterns = [
    path("sign-in/", accounts.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("welcome/<slug:token>/", accounts.welcome, name="welcome"),
    path("password/", accounts.own_password, name="password"),
    path("staff/", staff.staff, name="staff"),
    path("staff/<int:account_id>/", staff.account, name="staff-account"),
    path("backups/", backups.page, name="backups"),
    path("backups/<str:name>", backups.file, name="backup-file"),
]
