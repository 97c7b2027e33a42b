"""A usual venue, or one of several times its size, with an event at each stage.

At scale 1 it knows 500 players, and has a season of 52 nights with 100 members. Its events have
100 entries, or 20 for those that only hold some rare state. Everything grows with the scale.
"""

from datetime import timedelta
from decimal import Decimal
from io import BytesIO
from itertools import product
from random import Random
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from PIL import Image
from rest_framework.authtoken.models import Token

from benchmarks.festival import SYLLABLES
from benchmarks.venue_history import copy_the_only_event
from icm.services import deals
from tests.seasons.leagues import read_files
from tournaments import models
from tournaments.rules.payouts import PayoutPlan
from tournaments.services.accounts import staff_accounts
from tournaments.services.accounts.venue import change_venue
from tournaments.services.backups import backup_store
from tournaments.services.cash import donations, payments
from tournaments.services.cash.winnings import all_winnings
from tournaments.services.coming import links, newcomers, reservations
from tournaments.services.core.change import confirmed
from tournaments.services.entries import purchases, registration, registration_window, voids
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.flights import bagging, flight_setup
from tournaments.services.floor import clock_buttons, levels, screens, venue_tables
from tournaments.services.imports import history_import
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_plan import plan_to_json
from tournaments.services.play import corrections, eliminations, milestones, stacks
from tournaments.services.play.penalties import give_penalty
from tournaments.services.players import exclusions
from tournaments.services.seasons import finals, season_setup
from tournaments.services.seasons.standings import keep_standings
from tournaments.services.series import dates, series_setup

# The parts of an address, and the values that a request needs, for one event at one stage.
Scene = dict[str, Any]
PASSWORD = "a-long-sample-password"
FORMULA = "round(10 * sqrt(n) / sqrt(r)) - 9"
EXTRAS = {"rebuy_price": 50_00, "addon_price": 20_00, "dealer_addon_price": 5_00}
EXTRAS |= {"rebuy_chips": 5_000, "addon_chips": 5_000, "dealer_addon_chips": 1_000}


def build_venue(scale: int) -> dict[str, Scene]:
    with transaction.atomic(), confirmed():
        scenes = _Builder(scale).scenes()
    backup = {"backup": backup_store.take(backup_store.PLAY).name}
    return {name: scene | backup for name, scene in scenes.items()}


class _Builder:
    def __init__(self, scale: int) -> None:
        self.scale, self.large, self.small = scale, 100 * scale, 20 * scale
        self.director = User.objects.create_superuser("director", password=PASSWORD)
        words = ["".join([*parts, "x"]).title() for parts in product(SYLLABLES, repeat=2)]
        names = zip(*(Random(seed).sample(words, 500 * scale) for seed in (1, 2)), strict=True)
        self.players = [models.Player(name=" ".join(name)) for name in names]
        for player in self.players:
            player.refold()
        models.Player.objects.bulk_create(self.players)
        self.season = season_setup.create_season(None, name="League", formula=FORMULA, best=40)

    def scenes(self) -> dict[str, Scene]:
        closed = self.year_of_nights()
        venue_tables.number_tables(None, range(1, 70 * self.scale))
        stages = {
            "running": self.running(),
            "finished": self.finished(),
            "closed": self.scene(closed),
            **self.before_the_start(),
            "coming": self.coming(),
            **self.deals(),
            **self.flights(),
            **self.rare_states(),
        }
        house = self.house()
        scenes = {name: house | scene for name, scene in stages.items()}
        unused = season_setup.create_season(None, name="Unused", formula=FORMULA)
        scenes["empty"]["season_id"] = unused.pk
        scenes["closed"]["season_id"] = house["past_season"]
        return scenes

    def event(self, entries: int, **settings: Any) -> models.Tournament:
        usual = {"name": "Sample night", "buy_in": 110_00, "fixed_fee": 10_00}
        event = event_setup.create_event(None, starting_stack=10_000, **usual | settings)
        if entries:
            lifecycle.publish(None, event)
        self.enter(event, self.players[:entries])
        return event

    def enter(
        self, event: models.Tournament, players: list[models.Player], flight: Any = None
    ) -> None:
        if players:
            registration.register_many(
                self.director, event, [one.pk for one in players], flight=flight
            )

    def play(
        self, event: models.Tournament, left: int, *, close: bool = True, flight: Any = None
    ) -> Any:
        """The first entries last longest. Players go out nine to a hand, to be quick."""
        flight = flight or event.current_flight
        lifecycle.start(None, event, flight=flight)
        if close:
            registration_window.close_registration(None, event, flight=flight)
        ids = list(flight.participants.active().values_list("pk", flat=True))
        by = ids[:1] if event.bounty or event.record_knockouts else []
        out = [eliminations.Out(pk, rank, by) for rank, pk in enumerate(ids[left:][::-1], 1)]
        for first in range(0, len(out), 9):
            eliminations.eliminate(self.director, event, out[first : first + 9])
        return event

    def scene(self, event: models.Tournament, flight: Any = None, **own: Any) -> Scene:
        event.refresh_from_db()
        flight = event.flight_by(flight.pk) if flight else event.current_flight
        entries = list(event.entries.filter(playing_in=flight))
        scene = {
            "event_id": event.pk,
            "public_key": event.public_key,
            "flight_id": flight.pk,
            "entries": [entry.pk for entry in entries],
            "tables": sorted({entry.table for entry in entries if entry.table}),
            "playing": [entry.pk for entry in entries if entry.status == "active"],
            "chips": Figures(event).chips_of(flight),
        }
        if entries:
            scene["entry_id"], scene["table"] = entries[0].pk, entries[0].table or 1
            scene["purchase_id"] = entries[0].purchases.first().pk
            scene["line_id"] = event.history.exclude(undo=None).first().pk
        return scene | own

    def year_of_nights(self) -> models.Tournament:
        night = self.play(self.event(100, season=self.season, season_fund=5_00), 1)
        for one in all_winnings(Figures(night)):
            payments.pay(self.director, one.entry)
        lifecycle.close_books(None, night)
        copy_the_only_event(52 * self.scale - 1, members=self.large, days=360)
        keep_standings([self.season.pk])
        return night

    def running(self) -> Scene:
        settings = {"season": self.season, "bounty": 10_00, "max_reentries": 1, **EXTRAS}
        event = self.event(self.large, charity_name="Sample charity", **settings)
        owing = [
            registration.register(None, event, player, "owed")
            for player in self.players[self.large :][: 2 * self.scale]
        ]
        self.play(event, self.large * 4 // 5, close=False)
        for entry in list(event.entries.active())[1:][: 2 * self.scale]:
            voids.void_purchase(None, purchases.sell(None, entry, "addon"), "Mistake")
            donations.record_donation(None, event, 5_00)
        prize_table.set_extra_prizes(None, event, [(1, "Cup")])
        purchases.sell(None, event.entries.active().last(), "rebuy")
        own = {"purchase_id": owing[0].purchases.get().pk, "prize_id": event.extra_prizes.get().pk}
        for entry in event.entries.active()[: 2 * self.scale]:
            own["penalty_id"] = give_penalty(self.director, entry, "rounds", reason="Sample").pk
        return self.scene(event, **own)

    def finished(self) -> Scene:
        event = self.play(self.event(self.large, season=self.season, record_knockouts=True), 1)
        for one in all_winnings(Figures(event))[1:]:
            payments.pay(self.director, one.entry)
        return self.scene(event)

    def before_the_start(self) -> dict[str, Scene]:
        full = self.event(self.small, capacity=self.small - self.scale)
        optional = self.event(self.small, bounty=10_00, bounty_optional=True)
        bare = registration.register(None, optional, self.players[self.small], bounty=False)
        return {
            "no bounty": self.scene(optional, entry_id=bare.pk),
            "unstarted": self.scene(self.event(self.large)),
            "empty": self.scene(self.event(0, season=self.season)),
            "alternates": self.scene(full, entry_id=full.entries.waiting().first().pk),
        }

    def coming(self) -> Scene:
        event = self.event(self.small, capacity=self.large, takes_requests=True)
        listed = self.players[2 * self.large :][: self.large]
        rows = reservations.reserve_many(self.director, event, [one.pk for one in listed])
        for number in range(3 * self.scale):
            newcomers.ask_for_place(event.current_flight, f"Sample Stranger {number}")
        links.make_missing_links(None, [one.pk for one in listed])
        own = {"reservation_id": rows[0].pk, "request_id": event.place_requests.first().pk}
        own["link_key"] = links.make_link(None, listed[0]).split("/")[2]
        starts_at = timezone.now() + timedelta(days=1)
        event_setup.update_event(None, event, {"starts_at": starts_at})
        return self.scene(event, player_id=listed[0].pk, **own)

    def deals(self) -> dict[str, Scene]:
        scenes = {}
        for stage in ("deal proposed", "deal accepted", "deal played on"):
            event = self.play(self.event(self.small, paid_places=3), 3)
            left = list(event.entries.active().values_list("pk", flat=True))
            chips = Figures(event).chips_in_play
            counts = zip(left, (chips // 2, chips // 4, chips // 4), strict=True)
            stacks.record_stacks(None, event, counts)
            terms = {"left_to_play_for": 100_00} if stage == "deal played on" else {}
            deal = deals.propose_deal(None, event, **terms)
            if stage != "deal proposed":
                deals.accept_deal(None, deal)
            if stage == "deal played on":
                for pk in left[:0:-1]:
                    eliminations.eliminate(None, event, [eliminations.Out(pk)])
                deals.undo_deal(None, deal)
            scenes[stage] = self.scene(event, deal_id=deal.pk)
        return scenes

    def flights(self) -> dict[str, Scene]:
        scenes = {}
        for stage in ("flights unplayed", "bagging", "bagged"):
            event = self.event(0)
            for name in ("Day 1A", "Day 1B"):
                terms = {"name": name, "advance_percent": Decimal(20)}
                flight = flight_setup.add_flight(None, event, **terms)
                if stage == "flights unplayed":
                    continue
                self.enter(event, self.players[: self.small], flight)
                self.play(event, self.small // 5, flight=flight)
                left = list(flight.participants.active())
                if stage == "bagged" or name == "Day 1A":
                    bagging.bag(None, event, [(entry.pk, 50_000) for entry in left])
            scenes[stage] = self.scene(event, flight, flight_address=flight.url_key)
        return scenes

    def rare_states(self) -> dict[str, Scene]:
        mystery = self.event(self.small, bounty=50_00, mystery=True, mystery_from=self.small)
        bubble = self.play(self.event(self.small, paid_places=3), 4)
        clock_buttons.set_hand_for_hand(None, bubble, True)
        event_setup.update_event(None, bubble, {"game": "NLH/PLO"})
        chips = Figures(bubble).chips_in_play // 4
        stacks.record_stacks(None, bubble, [(one.pk, chips) for one in bubble.entries.active()])
        overpaid = self.play(self.event(self.small, paid_places=3, record_knockouts=True), 1)
        _, second, third, *_ = overpaid.entries.all()
        payments.pay(None, second)
        corrections.move(None, third, second, ahead=True)
        freed = self.play(
            self.event(self.small, capacity=self.small - 1), self.small - 2, close=False
        )
        seatless = self.play(self.event(self.small), self.small)
        seatless.entries.filter(number=1).update(table=None, seat=None)
        uneven = self.play(self.event(27 * self.scale), 27 * self.scale)
        for entry in uneven.entries.filter(table=uneven.entries.first().table)[:3]:
            eliminations.eliminate(None, uneven, [eliminations.Out(entry.pk)])
        milestone = self.event(self.small, seat_value=500_00, milestone_chips=50_000)
        self.play(milestone, self.small // 2)
        milestones.qualify(None, milestone.entries.active().last(), 50_000)
        # The ticket is worth the whole pool, so second prize cannot cover it.
        dear = self.event(0, buy_in=self.small * 100_00)
        short = self.play(self.event(self.small, ticket_for=dear, ticket_places=2), 1)
        return {
            "ticket short": self.scene(short),
            "milestone": self.scene(milestone),
            "uneven": self.scene(uneven),
            "seatless": self.scene(seatless),
            "mystery": self.scene(self.play(mystery, self.small // 2)),
            "mystery unstarted": self.scene(self.event(self.small, bounty=50_00, mystery=True)),
            "bubble": self.scene(bubble),
            "overpaid": self.scene(overpaid, entry_id=second.pk),
            "seat free": self.scene(freed, entry_id=freed.entries.last().pk),
        }

    def veteran(self) -> int:
        """A regular of the season who is in no event now, and so can be erased."""
        regular, veteran = self.players[self.large // 2], self.players[4 * self.large]
        closed = models.Tournament.objects.filter(status="closed")
        models.Entry.objects.filter(player=regular, tournament__in=closed).update(player=veteran)
        nights = models.NightResult.objects.filter(night__tournament__in=closed)
        nights.filter(player=regular).update(player=veteran)
        keep_standings([self.season.pk])
        return veteran.pk

    def series(self) -> Scene:
        """A weekly series with a skipped date and a changed night, and an event that has none."""
        start = timezone.now() + timedelta(days=2)
        first, single = (self.event(0, starts_at=start) for _ in range(2))
        series = series_setup.start_series(None, first, "FREQ=WEEKLY")
        _, second, third, _ = series.dates.values_list("date", flat=True)
        dates.skip_date(None, series, third)
        event_setup.update_event(None, first, {"capacity": 18})
        return {
            "series_id": series.pk,
            "series_date": second.isoformat(),
            "skipped_date": third.isoformat(),
            "changed_night": first.pk,
            "dated_event": single.pk,
        }

    def house(self) -> Scene:
        """What belongs to no one event."""
        change_venue(None, name="Sample Club", has_public_page=True, logo=_logo())
        target = self.event(0, buy_in=500_00)
        satellite = self.event(self.small - 1, ticket_for=target, seat_value=500_00)
        # This regular is in no other event, so that every list of regulars has somebody on it.
        self.enter(satellite, [self.players[2 * self.large - 1]])
        self.play(satellite, self.small // 5)
        for one in all_winnings(Figures(satellite)):
            payments.pay(None, one.entry, "ticket")
        shape, plan = levels.levels_of(target), plan_to_json(PayoutPlan())
        for number in range(1, 3 * self.scale + 1):
            staff = User.objects.create_user(f"staff{number}")
            exclusion = exclusions.exclude(None, self.players[-number], "house")
            saved = levels.save_structure(None, f"Structure {number}", shape)
            models.HouseStructure.objects.create(pk=saved.pk, name=f"House {number}", plan=plan)
            screen = models.Screen.objects.create(number=number, tournament=target)
            season_setup.create_season(None, name=f"Season {number}", formula=FORMULA)
            member = self.players[number]
            models.PointsAdjustment.objects.create(
                season=self.season, player=member, points=1_000, reason="Bonus"
            )
            models.FundPayment.objects.create(season=self.season, player=member, amount=10_00)
            self.season.dues_payments.create(player=member, amount=10_00, method="cash")
        season_setup.update_season(None, self.season, {"dues": 20_00})
        strangers = [models.Player(name=f"{one.name}ez Venn") for one in self.players[: self.small]]
        old = season_setup.create_season(None, name="Past", formula=FORMULA)
        files = [
            ("past.csv", past_results([*self.players[: self.small], *strangers], "2020-01-07"))
        ]
        past = read_files(files, old)
        batch = history_import.import_history(None, past, history_import.Decisions(old)).batch
        # This formula gives no ties, so only one player is next in rank for the final.
        ended = season_setup.create_season(None, name="Ended", formula="n - r + 1")
        past = read_files(
            [("ended.csv", past_results(self.players[: self.small], "2019-01-08"))], ended
        )
        history_import.import_history(None, past, history_import.Decisions(ended))
        final = finals.create_final(None, ended, finals.FinalTerms(self.small // 2, 10_000))
        return {
            "final": final.pk,
            "finalist": final.entries.earliest("pk").pk,
            "season_id": self.season.pk,
            "season_key": self.season.public_key,
            **self.series(),
            "past_season": old.pk,
            "imported_night": batch.nights.get().pk,
            "night_id": self.season.nights.last().pk,
            "api_token": Token.objects.create(user=self.director).key,
            "tv_code": screens.new_code("a sample device", None),
            "veteran": self.veteran(),
            "excluded": exclusion.player_id,
            "row_id": batch.pk,  # also the id of an adjustment, a prize from the fund and dues
            "player_id": self.players[0].pk,
            "players": self.players[: self.large],
            "newcomers": self.players[3 * self.large :][: self.small],
            "ticket_id": models.Ticket.objects.earliest("pk").pk,
            "exclusion_id": exclusion.pk,
            "structure_id": saved.pk,
            "screen_id": screen.pk,
            "account_id": staff.pk,
            "welcome": staff_accounts.issue(self.director),
        }


def past_results(players: list[models.Player], day: str) -> bytes:
    rows = [f"{day},{player.name},{place}" for place, player in enumerate(players, 1)]
    return "\n".join(["Date,Player,Place", *rows]).encode()


def _logo() -> bytes:
    picture = BytesIO()
    Image.new("RGB", (200, 100), "green").save(picture, "PNG")
    return picture.getvalue()
