"""Prizes that include a ticket, in words: for the players, and for the director who settles one."""

from dataclasses import dataclass

from tournaments.models import Tournament
from tournaments.rules.money import format_money
from tournaments.rules.names import ordinal
from tournaments.rules.words import grouped, tr
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import ticket_prizes

_MOST_LISTED = 6


def ticket_headline(event: Tournament, locale: str) -> str:
    """The rule in one sentence, which fits on the TV. It is "" if no prize includes a ticket."""
    if not event.prize_ticket_value or event.cancelled:
        return ""
    value = format_money(event.prize_ticket_value, event.currency, locale)
    if event.ticket_places == 1:
        return tr("First place wins a {value} ticket and the rest in cash.", value=value)
    return tr(
        "The top {places} places win a {value} ticket and the rest in cash.",
        places=grouped(event.ticket_places),
        value=value,
    )


def ticket_rule(event: Tournament, locale: str) -> str:
    """The whole rule, for the sheets and the phone. It is "" if no prize includes a ticket."""
    if not (headline := ticket_headline(event, locale)):
        return ""
    sentences = [headline]
    # Players read this, so it must not name an event that is not published.
    if event.ticket_for and event.ticket_for.published_at:
        sentences.append(tr("The ticket is for {event}.", event=event.ticket_for))
    sentences.append(
        tr("A tie with too few tickets to go round, or a deal for less than a ticket, is all cash.")
    )
    return " ".join(sentences)


def ticket_and_cash(cash: int, currency: str, locale: str) -> str:
    if not cash:
        return tr("Ticket")
    return tr("Ticket + {cash}", cash=format_money(cash, currency, locale))


@dataclass(frozen=True)
class Choice:
    way: str
    label: str
    outcome: str


@dataclass(frozen=True)
class ToSettle:
    problem: str
    choices: list[Choice]
    version: int | None


def ticket_prizes_to_settle(event: Tournament) -> ToSettle | None:
    """What a director is asked while a prize is smaller than its ticket."""
    figures = Figures(event)
    if not (short := ticket_prizes.shortfall_of(figures)):
        return None
    lacking = figures.money(short.amount)
    labels = {
        ticket_prizes.IN_CASH: f"No ticket for {short.places}",
        ticket_prizes.FROM_PRIZES: f"Take {lacking} from the higher prizes",
        ticket_prizes.FROM_HOUSE: f"The house adds {lacking}",
    }
    choices = []
    for way, prizes in short.prizes_by_way.items():
        listed = [
            f"{ordinal(place)} {figures.money(prize)}"
            for place, prize in enumerate(prizes[: short.last_place], 1)
        ]
        if len(listed) > _MOST_LISTED:
            listed[_MOST_LISTED - 2 : -1] = ["…"]
        outcome = f"The prizes become {', '.join(listed)}."
        if way == ticket_prizes.IN_CASH:
            outcome = "The amounts stay as they are."
        choices.append(Choice(way, labels[way], outcome))
    version = figures.version.number if figures.version else None
    return ToSettle(ticket_prizes.shortfall_in_words(figures, short), choices, version)
