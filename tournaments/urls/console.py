from django.urls import path

from tournaments.views import console

urlpatterns = [
    path("", console.events, name="events"),
    path("events/<int:event_id>/", console.console, name="console"),
    path("events/<int:event_id>/pulse/", console.pulse, name="pulse"),
]
