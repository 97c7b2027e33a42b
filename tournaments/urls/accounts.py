from django.contrib.auth.views import LogoutView
from django.urls import path

from tournaments.views import backups
from tournaments.views.accounts import own_account, staff

urlpatterns = [
    path("sign-in/", own_account.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("welcome/<slug:token>/", own_account.welcome, name="welcome"),
    path("password/", own_account.own_password, name="password"),
    path("staff/", staff.staff, name="staff"),
    path("staff/<int:account_id>/", staff.account, name="staff-account"),
    path("backups/", backups.page, name="backups"),
    path("backups/<str:name>", backups.file, name="backup-file"),
]
