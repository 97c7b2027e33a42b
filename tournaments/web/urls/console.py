from django.urls import include, path

from tournaments.web.cash.views import cash_closing
from tournaments.web.entries import views as desk
from tournaments.web.events import views as events
from tournaments.web.play.views import console, endings, knockouts

event = [
    path("", console.console, name="console"),
    path("pulse/", console.pulse, name="pulse"),
    path("find/", console.find, name="find"),
    path("results/", console.results, name="results"),
    path("history/", console.event_history, name="history"),
    path("history/<int:line_id>/undo/", desk.undo_line, name="undo"),
    path("settings/", events.settings, name="event-settings"),
    path("copy/", events.copy, name="copy-event"),
    path("delete/", events.delete, name="delete-event"),
    path("publish/", desk.publish, name="publish"),
    path("draw-seats/", desk.draw_seats, name="draw-seats"),
    path("finish/", endings.finish_dialog, name="finish-question"),
    path("finish/by-count/", endings.finish, name="finish-by-count"),
    path("cancel/", endings.cancel_dialog, name="cancel-question"),
    path("cancel/refund/", endings.cancel, name="cancel-event"),
    path("regulars/", desk.regulars, name="regulars"),
    path("regulars/register/", desk.register_regulars, name="register-regulars"),
    path("register/own-stack/", desk.own_stack_dialog, name="own-stack"),
    path("start/", desk.start, name="start"),
    path("close-registration/", desk.close_registration, name="close-registration"),
    path("reopen/", console.reopen_dialog, name="reopen"),
    path("reopen-registration/", desk.reopen_registration, name="reopen-registration"),
    path("close-books/", cash_closing.close_books, name="close-books"),
    path("reopen-books/", desk.reopen_books, name="reopen-books"),
    path("register/", desk.register, name="register"),
    path("alternates/seat/", desk.seat_alternates, name="seat-alternates"),
    path("alternates/refund/", desk.refund_alternates, name="refund-alternates"),
    path("hand/", knockouts.hand_dialog, name="hand"),
    path("eliminate/", knockouts.eliminate, name="eliminate"),
    path("entries/<int:entry_id>/", knockouts.entry_dialog, name="entry"),
    path("entries/<int:entry_id>/sell/", desk.sell, name="sell"),
    path("entries/<int:entry_id>/void/", desk.void, name="void-entry"),
    path("entries/<int:entry_id>/remove/", knockouts.remove, name="remove"),
    path("entries/<int:entry_id>/restore/", knockouts.restore, name="restore"),
    path("entries/<int:entry_id>/reorder/", knockouts.reorder, name="reorder"),
]
urlpatterns = [
    path("", events.event_list, name="events"),
    path("events/new/", events.new_event, name="new-event"),
    path("events/new/split/", events.split_preview, name="split-preview"),
    path("events/<flight:event_id>/", include(event)),
]
