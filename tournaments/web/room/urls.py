from django.urls import path

from tournaments.web.room.site import views as site
from tournaments.web.room.views import paired_tvs, public, screens

console_routes = [
    path("tv/", paired_tvs.tv, name="new-tv"),
    path("tv/<int:number>/", paired_tvs.tv, name="paired-tv"),
    path("tv/<int:number>/state/", paired_tvs.state, name="paired-tv-state"),
    path("TV/", paired_tvs.any_case, name="tv-in-capitals"),
    path("Tv/", paired_tvs.any_case, name="tv-in-capitals"),
    path("TV/<int:number>/", paired_tvs.any_case, name="tv-in-capitals"),
    path("Tv/<int:number>/", paired_tvs.any_case, name="tv-in-capitals"),
    path("live/", screens.page, name="venue-page"),
    path("live/qr.svg", screens.qr, name="venue-qr"),
]
event_routes = [
    path("tv/", screens.tv, name="tv"),
    path("tv/state/", screens.tv_state, name="tv-state"),
    path("clock/state/", screens.strip_state, name="clock-state"),
    path("clock/card/", screens.card_state, name="card-state"),
]
public_routes = [
    path("", public.home, name="public"),
    path("state/", screens.public_state, name="public-state"),
    path("tv/", screens.public_tv, name="public-tv"),
    path("tv/state/", screens.public_tv_state, name="public-tv-state"),
    path("qr.svg", screens.event_qr, name="public-qr"),
    path("seats/", public.listing, {"tab": "seats"}, name="public-seats"),
    path("chips/", public.listing, {"tab": "chips"}, name="public-chips"),
    path("results/", public.listing, {"tab": "results"}, name="public-results"),
    path("bounties/", public.listing, {"tab": "bounties"}, name="public-bounties"),
]
api_routes = [path("site.zip", site.PublicSite.as_view())]
staff_routes = [
    path("site.zip", site.download, name="public-site"),
    path("screens/", paired_tvs.screen_list, name="screens"),
    path("screens/<int:screen_id>/", paired_tvs.change, name="change-screen"),
]
