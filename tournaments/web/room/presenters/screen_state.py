"""What the screens are told. All of it is fit for the public: no house figures, no contacts."""

from datetime import datetime
from typing import Any

from tournaments.models import Clock, Flight, Purchase, Tournament
from tournaments.rules.blinds import BlindLevel
from tournaments.rules.clock import closing_row, last_row
from tournaments.rules.money import format_count
from tournaments.rules.names import ordinal
from tournaments.rules.words import later, tr, tr_count
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.shown import clock_token
from tournaments.services.entries.offers import offers_of
from tournaments.services.flights.bagging import bags_wanted
from tournaments.services.floor.clock import read_clock
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.agreements import deal_prizes, left_to_play_for
from tournaments.services.play.hand_order import last_eliminations
from tournaments.services.play.milestones import results_to_announce
from tournaments.services.play.results import Result, places_in_flight
from tournaments.web.core.times import date_and_time
from tournaments.web.floor.presenters import level_rows
from tournaments.web.payouts.presenters.event_details import (
    agreed_payouts,
    envelopes_left,
    expected_prizes,
    payout_status,
    table_lines,
    tickets_in,
    tiers_with_tickets,
)
from tournaments.web.payouts.presenters.ticket_prizes import ticket_and_cash, ticket_headline

_WINNERS_SHOWN = 18


def epoch_ms(moment: datetime) -> int:
    return round(moment.timestamp() * 1000)


def clock_state(flight: Flight) -> dict[str, Any]:
    """Enough for a display to work out the level by itself, at any later time."""
    event = flight.tournament
    venue = current_venue()
    # Reading the clock also carries it on from where it was, if the computer's time went back.
    now = read_clock(flight)
    levels = now.levels[: last_row(now.levels) + 1]
    clock = Clock.objects.get(flight=flight)
    token = clock_token(clock)
    if not flight.in_play:
        clock.stand_at(now.position, None)
    return {
        "locale": venue.locale.replace("_", "-"),
        "over": event.is_over,
        "cancelled": event.cancelled,
        "stage": _stage(flight),
        "bagged": flight.ended_at is not None,
        "words": screen_words(),
        "message": clock.message,
        "closings": _closings(flight, levels),
        "clock": {
            "started": flight.started_at is not None,
            "row": clock.position,
            "ms_left": clock.remaining_ms,
            "running_since": clock.running_since and epoch_ms(clock.running_since),
            "hand_for_hand": clock.hand_for_hand and not event.is_over,
            "hand": clock.hand_number,
            "token": token,
            "levels": level_rows(levels, venue.locale, event.game, clock.game_turn),
            "turn": clock.game_turn,
        },
    }


def _stage(flight: Flight) -> str:
    """The flight's stage in words, or "" during play, when the clock is shown instead."""
    event = flight.tournament
    if event.is_over:
        return tr("Cancelled") if event.cancelled else tr("Finished")
    if flight.bagging:
        return tr("Bagged") if flight.ended_at else tr("Bagging")
    if flight.started_at:
        return ""
    if flight.start:
        return tr("Starts {when}", when=date_and_time(flight.start, current_venue()))
    return tr("Not started")


def screen_words() -> dict[str, str]:
    """What a display's own script has to say."""
    return {
        "paused": tr("Paused"),
        "hand_for_hand": tr("Hand-for-hand"),
        "minutes": tr("{minutes} min", minutes="%s"),
        "blinds": tr("Blinds"),
        "limits": tr("Limits"),
        "big_bets": tr("big bets"),
        "after_break": tr("After the break"),
        "lost": tr(
            "No connection to the server for {time}. This clock is running by itself.", time="%s"
        ),
        "signed_out": tr("Signed out. Reload the page to sign in."),
        "unpublished": tr("This event is no longer published."),
    }


def _closings(flight: Flight, levels: list[BlindLevel]) -> list[dict[str, Any]]:
    """What is still to close by the clock, soonest first, with the row at whose start it does."""
    event = flight.tournament
    by_the_clock = flight.registration == Tournament.Registration.OPEN
    on_sale, add_ons = offers_of(event), {Purchase.Kind.ADDON, Purchase.Kind.DEALER_ADDON}
    offers = [
        (tr("Registration ends in"), by_the_clock, flight.last_entry_level),
        (
            tr("Re-entries end in"),
            flight.registration_open and event.max_reentries != 0,
            event.reentry_level,
        ),
        (tr("Rebuys end in"), Purchase.Kind.REBUY in on_sale, event.rebuy_level),
        (tr("Add-ons end in"), bool(on_sale.keys() & add_ons), event.addon_level),
    ]
    closings = [
        (row, label)
        for label, offered, level in offers
        if offered and level and (row := closing_row(levels, level, event.close_after_break))
    ]
    return [{"row": row, "label": label} for row, label in sorted(closings, key=lambda c: c[0])]


def full_state(flight: Flight) -> dict[str, Any]:
    event = flight.tournament
    figures = Figures(event, flight)
    field, locale = figures.flight_field, figures.locale
    prizes = figures.table.prizes
    tickets = tickets_in(event, prizes)
    lines = table_lines(prizes, figures.pool.prize_pool, event.currency, locale, tickets)
    to_play_for = None if event.registration_open else left_to_play_for(figures)
    deal = [] if to_play_for is None else _deal(figures)
    jump_label, jump = _pay_jump(figures)
    if deal:
        jump_label = tr("Left to play for")
        jump = figures.money(to_play_for) if to_play_for and not event.is_over else ""
    bounties = tr("+ {amount} bounties", amount=figures.money(figures.pool.bounties))
    waiting = tr_count("{count} alternate", "{count} alternates", field.waiting)
    usual_label = tr("Prizes so far") if event.registration_open and lines else tr("Prizes")
    is_early = event.registration_open and not flight.started_at
    if expected := expected_prizes(figures):
        usual_label, lines = expected.title, expected.lines
    average = figures.average_stack or event.starting_stack
    # With no prize money, what was donated takes its place.
    donated = [] if lines else [[ordinal(e.place), e.description] for e in event.extra_prizes.all()]
    listed = [[line.places, line.as_paid] for line in lines] or donated
    winners = _winners(figures) if event.is_over else []
    still_to_win = tiers_with_tickets(
        prizes[: None if event.registration_open or event.places_pending else figures.next_place],
        tickets.places,
    )
    return clock_state(flight) | {
        # A phone fetches the rest of its page again when these change.
        "revision": event.revision,
        "sheet_revision": sheet_revision(flight),
        "prizes_to_win": len(lines) if expected else len(still_to_win or donated),
        "field": field.entries,
        "payout_status": payout_status(figures, current_venue()),
        "average_chips": average,
        "prizes": listed,
        "prizes_title": expected.title if expected else "",
        "deal": deal,
        "winners": winners,
        **_mystery(figures),
        "figures": {
            "name": flight.title,
            "has_envelopes": event.envelopes_sealed and not event.is_over,
            "published": event.published_at is not None,
            "players_left": format_count(field.left, locale),
            "entries": tr_count("of {count} entry", "of {count} entries", field.entries),
            "entry_count": format_count(field.entries, locale),
            "alternates": waiting if field.waiting else "",
            "average_stack": format_count(average, locale),
            "pool_label": tr("Pool so far") if is_early else tr("Prize pool"),
            "pool": figures.money(figures.pool.prize_pool),
            "bounties": bounties if figures.pool.bounties else "",
            "prizes_label": tr("Deal agreed") if deal else usual_label,
            "deal": " · ".join(f"{name} {amount}" for name, amount in deal),
            "has_pool": bool(lines) or not (event.is_for_charity or event.cancelled),
            "results_label": tr("Cancelled") if event.cancelled else tr("Results"),
            **_charity(figures),
            "has_prizes": bool(listed) and not event.is_over,
            # In play, the list of prizes names the tickets, and the next pay jump needs the room.
            "tickets": ""
            if flight.started_at and tickets.places
            else ticket_headline(event, locale),
            "jump_label": jump_label,
            "jump": jump,
            "winner": ", ".join(name for place, name, _ in winners if place == ordinal(1)),
            "last_out": _last_out(figures),
        },
    }


def _charity(figures: Figures) -> dict[str, Any]:
    event = figures.tournament
    if not event.is_for_charity:
        return {}
    goal = event.charity_goal
    return {
        "charity": tr("Raised for {cause}", cause=event.charity_name or tr("charity")),
        "raised": figures.money(figures.raised),
        "goal": tr("of {goal}", goal=figures.money(goal)) if goal else "",
        "goal_percent": min(100 * figures.raised // goal, 100) if goal else 0,
    }


def sheet_revision(flight: Flight) -> str:
    """Before the start, the sheet's projections move with every entry."""
    event = flight.tournament
    if event.started_at is None:
        return str(event.revision)
    # A flight that is still to start leads with its date, while another may be in play.
    lead = ""
    if not flight.started_at and not event.is_over:
        lead = f"-{flight.pk}-{epoch_ms(flight.start) if flight.start else 0}"
    return f"setup-{event.setup_revision}-{event.registration}{lead}"


def _pay_jump(figures: Figures) -> tuple[str, str]:
    prizes, left = figures.table.prizes, figures.next_place
    if figures.tournament.places_pending:
        return _flight_goal(figures, figures.flight)
    if figures.tournament.is_milestone and figures.seats_left and not figures.tournament.is_over:
        target = figures.count(figures.tournament.milestone_chips or 0)
        seats = tr_count("{count} seat left", "{count} seats left", figures.seats_left)
        return tr("{chips} chips win a seat", chips=target), seats
    better = [place for place, prize in enumerate(prizes[:left], 1) if prize > figures.next_prize]
    if not better or figures.tournament.status != Tournament.Status.RUNNING:
        return "", ""
    place = better[-1]
    what = (
        later("Next pay jump: {n} to go") if figures.next_prize else later("The money: {n} to go")
    )
    return (
        tr(what, n=figures.count(left - place)),
        f"{ordinal(place)} · {figures.money(prizes[place - 1])}",
    )


def _flight_goal(figures: Figures, flight: Flight) -> tuple[str, str]:
    if not flight.qualifies or flight.bagging:
        return "", ""
    if wanted := bags_wanted(figures, flight):
        label = tr("Playing down to, so far") if flight.registration_open else tr("Playing down to")
        return label, tr_count("{count} bag", "{count} bags", wanted)
    if flight.last_level:
        return tr("Bags after"), tr("Level {number}", number=flight.last_level)
    return "", ""


def _mystery(figures: Figures) -> dict[str, Any]:
    """The envelopes that remain, and the latest draw for the screens to play."""
    event = figures.tournament
    if not event.envelopes_sealed:
        return {"envelopes": [], "draw": None}
    last = event.envelopes.exclude(drawn_at=None).order_by("line").last()
    draw = None
    if last and last.drawn_at:
        entries = event.entries.filter(pk__in=last.drawn_by).select_related("player")
        names = " & ".join(entry.player.public_name for entry in entries)
        draw = {"at": epoch_ms(last.drawn_at), "names": names, "amount": figures.money(last.amount)}
    left = [
        [f"{figures.count(n)} ×", figures.money(amount)] for amount, n in envelopes_left(figures)
    ]
    return {"envelopes": left, "draw": draw}


def _deal(figures: Figures) -> list[list[str]]:
    """Each player's amount under the deal. At the end the winner's includes what was left."""
    event = figures.tournament
    if event.is_over and (deal := agreed_payouts(figures)):
        return [[one.entry.player.public_name, figures.money(one.prize)] for one in deal.results]
    agreed = deal_prizes(event)
    entries = event.entries.select_related("player").in_bulk(agreed)
    return [
        [entries[pk].player.public_name, figures.money(amount)]
        for pk, amount in sorted(agreed.items(), key=lambda share: -share[1])
    ]


def _last_out(figures: Figures) -> str:
    last = last_eliminations(figures.flight).select_related("entry__player").first()
    if last is None or figures.tournament.is_over:
        return ""
    place = places_in_flight(figures, figures.flight, [last.entry]).get(last.entry_id)
    name = last.entry.player.public_name
    return f"{name}, {ordinal(place)}" if place else name


def _as_won(figures: Figures, result: Result) -> str:
    if result.ticket:
        cash = result.prize - result.ticket
        return ticket_and_cash(cash, figures.tournament.currency, figures.locale)
    return figures.money(result.prize) if result.prize else ", ".join(result.extras)


def _winners(figures: Figures) -> list[list[str]]:
    results = results_to_announce(figures, best=_WINNERS_SHOWN)
    return [
        [
            ordinal(result.place),
            result.entry.player.public_name,
            _as_won(figures, result),
        ]
        for result in results
        if result.place and (result.prize or result.extras or result.place == 1)
    ]
