"""The product's routes, plus small views that end in each way that the middleware must handle."""

from django.contrib import messages
from django.db import connection, transaction
from django.http import HttpResponse, HttpResponseRedirect, StreamingHttpResponse
from django.urls import path
from rest_framework.response import Response
from rest_framework.views import APIView

from tournaments.models import Player
from tournaments.project.urls import *  # noqa: F403
from tournaments.project.urls import urlpatterns as product
from tournaments.rules.errors import RuleError
from tournaments.services.players.profiles import create_player

door = {"open": True}


def add(actor, name):
    """Writes first and refuses after, as a service can."""
    with transaction.atomic():
        player = create_player(actor, name=name)
        if not door["open"]:
            raise RuleError("door_shut", "The door is shut.")
    if name == "Fault":
        raise ZeroDivisionError("private detail")
    return player


def form(request, style):
    upload = request.FILES.get("file")
    try:
        player = add(request.user, upload.read().decode() if upload else request.POST["name"])
    except RuleError as error:
        if style == "uncaught":
            raise
        messages.error(request, error.detail)
    else:
        messages.success(request, f"Added player {player.pk}")
    if style == "stream":
        return StreamingHttpResponse(["streamed"])
    return HttpResponseRedirect("/notices/") if style == "redirect" else notices(request)


def notices(request):
    return HttpResponse("|".join(map(str, messages.get_messages(request))))


def find(request):
    return HttpResponse(str(Player.objects.filter(name=request.GET["name"]).count()))


class Add(APIView):
    def post(self, request):
        return Response({"id": add(request.user, request.data["name"]).pk}, 201)


class Calculator(APIView):
    permission_classes = []

    def post(self, request):
        return Response({"locked": connection.in_atomic_block})


class Preview(APIView):
    stores_nothing = True
    post = Calculator.post


urlpatterns = [
    path("form/<style>/", form),
    path("notices/", notices),
    path("find/", find),
    path("api/add/", Add.as_view()),
    path("api/calculator/", Calculator.as_view()),
    path("api/preview/", Preview.as_view()),
    *product,
]
