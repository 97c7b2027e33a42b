from django.urls import path

from tournaments.web.events import api, views

console_routes = [
    path("", views.front_door, name="events"),
    path("events/new/", views.new_event, name="new-event"),
    path("events/new/split/", views.split_preview, name="split-preview"),
]
event_routes = [
    path("history/<int:line_id>/undo/", views.undo_line, name="undo"),
    path("publish/", views.publish, name="publish"),
    path("draw-seats/", views.draw_seats, name="draw-seats"),
    path("start/", views.start, name="start"),
    path("close-registration/", views.close_registration, name="close-registration"),
    path("reopen-registration/", views.reopen_registration, name="reopen-registration"),
    path("reopen-books/", views.reopen_books, name="reopen-books"),
    path("history/", views.event_history, name="history"),
    path("reopen/", views.reopen_dialog, name="reopen"),
    path("settings/", views.settings, name="event-settings"),
    path("copy/", views.copy, name="copy-event"),
    path("delete/", views.delete, name="delete-event"),
]
api_routes = [path("tournaments/", api.Tournaments.as_view())]
api_event_routes = [
    path("", api.OneTournament.as_view()),
    path("copy/", api.Copy.as_view()),
    path("publish/", api.publish),
    path("draw-seats/", api.draw_seats),
    path("finish-by-count/", api.finish_by_count),
    path("cancel/", api.cancel),
    path("start/", api.start),
    path("close-registration/", api.close_registration),
    path("reopen-registration/", api.reopen_registration),
    path("close-books/", api.close_books),
    path("reopen-books/", api.reopen_books),
]
