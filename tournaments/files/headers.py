"""The words that people put at the top of a column, and which row holds them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache

from tournaments.files.worksheet import HEAD_ROWS, Row

_ACCENTS, _WORD = re.compile("[\u0300-\u036f]"), re.compile(r"[^\W_]+")

# Each field has a label, then patterns for its header from the surest to the loosest.
_WHO = r"(?:(?:players?|attendee|guest|participant|member|entrant|contact|your)(?: s)? )?"
_BUYER = r"(?:buyer|billing|purchaser|customer|order) "
_FIRST = r"(?:first|given|fore|christian|f) ?names?|first|vorname|prenom|voornaam|imie|имя"
_LAST = (
    r"(?:last|family|sur|l) ?names?|last|nachname|familienname|nom de famille|apellidos?"
    r"|cognome|sobrenome|achternaam|nazwisko|фамилия"
)
_EMAIL = r"e? ?mail(?: ?add?ress?e?)?|courriel|correo(?: electronico)?|почта"
_PLACE = r"(?:places?|positions?|pos|rank|finish)"
_ENTRIES = r"(?:(?:number of |no of )?(?:entries|entrants|players|runners)|field(?: size)?)"
_NO_LIMIT = r"(?:no limit|nl|nlhe?|big bet)(?: (?:and )?(?:pot limit|pl|plo))?(?: games)?"
_FLOP = r"(?:(?:limit|flop|limit flop|hold ?em (?:and )?omaha)(?: games)? )?"
_STUD = r"(?:stud(?: games)? )?"
_FROM, _TO = r"(?:from|min|start|low)", r"(?:to|max|end|high)"

FIELDS: dict[str, dict[str, tuple[str, ...]]] = {
    "players": {
        "name": (
            "Name",
            rf"{_WHO}(?:(?:full|real) ?)?names?|playername|(?:first (?:name )?and last|last first)"
            r"(?: name)?|name last first|(?:nach)?name vorname|vorname (?:nach)?name"
            r"|surname first name|nom (?:et )?prenom|prenom (?:et )?nom"
            r"|nom complet|nombre completo|фио|姓名|氏名|名前|이름",
            r"name of (?:the )?(?:player|attendee|participant)|"
            r"players?|attendees?|participants?|entrants?|members?|guests?|spieler(?:name)?"
            r"|teilnehmer|joueurs?|jugador(?:es)?|jogador|giocatore|speler|игрок|nom|nombre|nome"
            r"|naam|namn|navn|display name|(?:what is your|what s your) (?:full )?name",
            rf"{_BUYER}name|customer|buyer",
        ),
        "first_name": ("First name", rf"{_WHO}(?:{_FIRST})", rf"{_BUYER}(?:{_FIRST})"),
        "middle_name": ("Middle name", rf"{_WHO}middle(?: name| initial)?|tussenvoegsel"),
        "last_name": ("Last name", rf"{_WHO}(?:{_LAST})", rf"{_BUYER}(?:{_LAST})"),
        "nickname": (
            "Nickname",
            rf"{_WHO}(?:nick ?name|alias|screen ?name|user ?name|handle|spitzname|pseudo)",
        ),
        "email": ("Email", rf"{_WHO}(?:{_EMAIL})", rf"{_BUYER}(?:{_EMAIL})|e ?mail 1(?: value)?"),
        "phone": (
            "Phone",
            rf"{_WHO}(?:(?:mobile|cell) ?(?:phone)?|(?:tele)?phone|tel|telefono?|handy|mobil)"
            r"(?: number| no|nummer)?",
            r"(?:home|work) phone|phone 1(?: value)?",
        ),
        "note": ("Note", r"notes?|comments?|remarks?|bemerkung(?:en)?|notiz"),
        "country": (
            "Country",
            rf"{_WHO}(?:country(?: code)?|nationality|land|pays|pais|paese|kraj|страна)",
        ),
        "payment_handle": (
            "Payment handle",
            rf"{_WHO}(?:payment handle|(?:venmo|pay ?pal|revolut|cash ?app|zelle|pix|iban)"
            r"(?: handle| name| id| tag)?)",
        ),
        "nickname_only": ("Nickname only in public", r"nickname only(?: in public)?"),
        "number": (
            "Player number",
            r"(?:player|memb\w*|card) (?:id|number|no)|mitgl\w* ?n(?:umme)?r",
        ),
        "status": (
            "Ticket status",
            r"(?:(?:attendee|order|ticket|payment|registration|booking|rsvp) )?status|rsvp"
            r"|attending|coming|confirmed|going",
        ),
        "refunded": ("Refunded (yes or no)", r"(?:is )?(?:refunded|cancell?ed)"),
        "quantity": ("Tickets bought", r"(?:ticket )?(?:quantity|qty)|tickets|anzahl"),
    },
    "blinds": {
        "level": (
            "Level",
            r"(?:blind )?(?:level|lvl|lv|round)s?(?: no| number)?|stufe|runde|niveau|nivel|livello",
            r"no|nr|#",
        ),
        "kind": ("Level or break", r"kind|type|typ"),
        "small_blind": (
            "Small blind",
            r"(?:small|sm|little) ?(?:blinds?)?|sb|blinds? small|kleiner? blind|petite blinde?"
            r"|ciega pequena",
        ),
        "big_blind": (
            "Big blind",
            r"(?:big|large) ?(?:blinds?)?|bb|blinds? big|grosser? blind|grosse blinde?"
            r"|ciega grande",
        ),
        "blinds": (
            "Both blinds",
            rf"{_FLOP}(?:blindes?|blinds?|ciegas|sb bb|small(?: blind)? big(?: blinds?)?)"
            r"(?: ante)?",
            r"blinds? levels?|stakes",
        ),
        "ante": ("Ante", rf"{_STUD}(?:(?:bb|big blind|button|btn|table) ?)?antes?(?: bb)?|bba"),
        "game": ("Game", r"games?(?: type| name| played)?|variants?|spiel|jeu|juego"),
        "betting": ("Betting", r"betting(?: structure)?"),
        "ante_from": ("Who antes", r"ante from|who antes"),
        "bring_in": (
            "Bring-in",
            rf"{_STUD}(?:(?:low card )?bring ?ins?|low card|force|forced bet)",
        ),
        "completion": ("Completion", rf"{_STUD}complet(?:ion|e)"),
        "small_bet": ("Small bet", r"(?:completion )?(?:small|low|lower) (?:bet|limit)"),
        "big_bet": ("Big bet", r"(?:big|high|higher|upper) (?:bet|limit)"),
        "limits": ("Both limits", r"(?:(?:betting|stud|flop)(?: games)? )?limits?|bets"),
        "no_limit_small_blind": ("No-limit small blind", rf"{_NO_LIMIT} (?:small(?: blind)?|sb)"),
        "no_limit_big_blind": ("No-limit big blind", rf"{_NO_LIMIT} (?:big(?: blind)?|bb)"),
        "no_limit_blinds": ("Both no-limit blinds", rf"{_NO_LIMIT} blinds"),
        "no_limit_ante": ("No-limit ante", rf"{_NO_LIMIT} (?:bb )?antes?"),
        "minutes": (
            "Minutes",
            r"(?:(?:level|round|blind) )?(?:duration|length|minutes?|mins?|\w*dauer|duree|duracion"
            r"|durata|minuten|minutos|czas)(?: in)?(?: minutes| mins?| hours| seconds)?"
            r"(?: (?:per|a|of) (?:level|round))?",
            r"(?:(?:level|round|blind) )?(?:time|zeit|temps|tiempo)(?: in)?(?: minutes| mins?)?"
            r"(?: per (?:level|round))?",
        ),
        "starts": (
            "Start time",
            r"(?:(?:level|round) )?(?:start(?:s|ing)?|begins?)(?: time| at)?"
            r"|time of day|uhrzeit|beginn",
        ),
        "ends": ("End time", r"(?:level )?(?:ends?|finish(?:es)?|until)(?: time| at)?"),
        "break": (
            "Break (yes, or its length)",
            r"(?:is )?breaks?(?: after| length| min\w*)?|pause",
        ),
        "note": ("Note", r"notes?|comments?|remarks?|description|info|bemerkung"),
        "colour_up": ("Colour up", r"(?:colou?r|chip) ?up"),
    },
    "payouts": {
        "place": (
            "Place",
            rf"(?:finish(?:ing)? )?{_PLACE}(?: paid)?|{_PLACE} {_FROM}|{_FROM} {_PLACE}|placing"
            r"|platz(?:ierung)?|rang|puesto|lugar|posicion|posizione|plaats|место",
            r"from|von|no|nr|#",
        ),
        "place_to": ("Last place of a range", rf"{_PLACE} {_TO}|{_TO} {_PLACE}", r"to|bis"),
        "amount": (
            "Amount",
            r"(?:prize|payout|pay out)s?(?: amount| money)?(?: each| per (?:player|place))?"
            r"|amounts?(?: each)?|winnings|preis(?:geld)?|gewinn|betrag|auszahlung|prix|gains?"
            r"|montant|premio|prijs|приз",
            r"cash|money|pays?|paid|each|award|won|value|\$",
        ),
        "percent": (
            "Percent",
            r"(?:(?:prize|payout|pool|prize pool|share) )?(?:percent(?:age)?s?|per cent|pct|%)"
            r"(?: of(?: the)?(?: prize)? ?(?:pool|pot)| payout| share| each)?|prozent|pourcentage"
            r"|porcentaje",
            r"share(?: of(?: the)?(?: prize)? pool)?|anteil|split",
        ),
        "grid": ("Column of a grid",),
        "split": ("All the percentages for a field size",),
        "entries": (
            "Entries (for a grid)",
            rf"{_ENTRIES} {_FROM}|{_FROM} {_ENTRIES}",
            _ENTRIES,
        ),
        "entries_to": ("Last entries of a range", rf"{_ENTRIES} {_TO}|{_TO} {_ENTRIES}"),
    },
}
FIELDS["history"] = {
    "date": ("Date", r"(?:\w+ )?date(?: played)?|played on|datum|fecha|data", r"day|when"),
    "event": (
        "Event",
        r"(?:event|tournament|tourney|game|night|week|wk|round)(?: name| no| number)?|nights"
        r"|turnier|spieltag",
    ),
    "player": ("Player", *FIELDS["players"]["name"][1:3], "who"),
    "first_name": FIELDS["players"]["first_name"][:2],
    "last_name": FIELDS["players"]["last_name"][:2],
    "place": (
        "Place",
        r"(?:finish(?:ing)? |final )?(?:place|position|pos|placing|placement)|finish(?:ed)?|placed"
        r"|platz(?:ierung)?|puesto|posicion|plaats|classement",
        r"rank(?:ing)?|rang|result",
    ),
    "night": ("Results of the night in the header",),
    "finisher": ("Who took the place in the header",),
    "person": ("Results of the player in the header",),
    "points": (
        "Points, or order out: the highest is first",
        r"(?:\w+ )?(?:points|pts|score|punkte|puntos)(?: total)?|totals?|gesamt",
    ),
    "prize": (
        "Prize",
        FIELDS["payouts"]["amount"][1] + r"|(?:amount|money|cash|prize) won|cash(?:ed)? ?out",
        r"won|cash|money|\$",
    ),
    "knockouts": ("Knockouts", r"knock ?outs?|kos?|k o s?|hits|eliminations|bounties|bounty"),
    "bounties": ("Bounties won, in money", r"bount(?:y|ies) (?:won|money|winnings)"),
    "buyin_cost": ("Buy-in, in money", r"buy ?ins?|entry fee"),
    "buyins": ("Number of buy-ins",),
    "rebuys": ("Number of rebuys", r"re ?buys?"),
    "rebuy_cost": ("Rebuys, in money", r"re ?buys? (?:cost|amount|paid)"),
    "addons": ("Number of add-ons", r"add ?ons?"),
    "addon_cost": ("Add-ons, in money", r"add ?ons? (?:cost|amount|paid)"),
    "players": ("Size of the field", rf"(?:total )?{_ENTRIES}|attendance|teilnehmer"),
    "pool": ("Prize pool", r"(?:total )?(?:prize ?)?(?:pool|pot|fund)"),
}
# A row is a header only if it names one of these.
_TELLING = {
    "players": {"name", "first_name", "last_name", "nickname", "email"},
    "blinds": {"small_blind", "big_blind", "blinds", "ante", "minutes", "bring_in", "limits"},
    "payouts": {"place", "amount", "percent", "entries"},
    "history": {"player", "first_name", "place", "date"},
}
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NUMBER_SIGN = re.compile(r"(?i)(?<=[a-z]) ?#$")
_UNIT = re.compile(r"[(\[].*|\b(USD|EUR|GBP|CAD|AUD|CHF)\b")


@lru_cache(maxsize=2048)
def plain(text: str) -> str:
    """A keyword without its case, accents and punctuation."""
    letters = text[:200].casefold()
    if not letters.isascii():
        letters = _ACCENTS.sub("", unicodedata.normalize("NFKD", letters).casefold())
        letters = unicodedata.normalize("NFC", letters)
    return " ".join(_WORD.findall(letters.replace("%", " pct ")))


@cache
def _vocabulary(kind: str) -> re.Pattern[str]:
    """All the patterns as one, in which a group's name gives the field and how loose it is."""
    groups = (
        f"(?P<{field}_{looseness}>{pattern})"
        for field, (_, *patterns) in FIELDS[kind].items()
        for looseness, pattern in enumerate(patterns)
    )
    return re.compile("|".join(groups))


@lru_cache(maxsize=2048)
def field_of(kind: str, header: str) -> tuple[str, int] | None:
    """The field that a header names, and how loosely."""
    header = _CAMEL_CASE.sub(" ", header)
    header = _NUMBER_SIGN.sub(" no", header)
    sign = "$" if header in ("$", "€", "£") else header
    without_unit = _UNIT.sub("", header)
    # A header in two languages, such as "Last name | Nom", is known by the first.
    first = re.split(r" [|/] ", header)[0] if kind in ("players", "history") else ""
    for text in dict.fromkeys((header, without_unit, first or header)):
        if match := _vocabulary(kind).fullmatch(plain(text) or sign):
            field, _, looseness = str(match.lastgroup).rpartition("_")
            return field, int(looseness)
    return None


def under_groups(heads: Sequence[str], group: Row) -> list[str]:
    """A structure's headers. "Blinds" under a merged "No-limit" is read as "No-limit blinds"."""
    named, label = [], ""
    for column, head in enumerate(heads):
        label = group.cell(column) or label
        whole = f"{label} {head}"
        named.append(whole if field_named("blinds", whole).startswith("no_limit") else head)
    return named


def field_named(kind: str, header: str) -> str:
    return (field_of(kind, header[:200]) or ("",))[0]


def find_header(kind: str, rows: Sequence[Row]) -> tuple[int | None, int]:
    """The index of the row that names most fields, and how many it names."""
    best, fit = None, (False, 0, 0, 0)
    for index, row in enumerate(rows[:HEAD_ROWS]):
        matches = enumerate(field_of(kind, cell[:200]) for cell in row.cells)
        found = {column: match for column, match in matches if match}
        fields = {field for field, _ in found.values()}
        if not fields & _TELLING[kind] or (len(fields) == 1 and _is_data(rows, index)):
            continue
        if kind == "blinds" and sum(cell[0].isdigit() for cell in row.filled) >= len(fields):
            continue  # a level with labels, such as "Blinds: 25/50"
        # A label in a side panel has little under it, or ends in a colon.
        below = rows[index + 1 : index + 9]
        full = [under for under in below if any(map(under.cell, found))]
        is_label = len(fields) == 1 and row.cell(min(found)).endswith(":")
        heads = len(full) * 2 >= len(below) and not is_label
        # Between a title and the header just under it, the wider and more exact is the header.
        near = len(row.filled) if best is None or index < best + 6 else 0
        exact = -min(looseness for _, looseness in found.values())
        if (here := (heads or len(fields) > 1, len(fields), near, exact)) > fit:
            best, fit = index, here
            figures = [one for one in full[:2] if any(cell[0].isdigit() for cell in one.filled)]
            if kind == "players" and heads and len(row.filled) > 2 and figures == below[:2]:
                break  # a table begins here, so any other header belongs to another
    return best, fit[1]


def _is_data(rows: Sequence[Row], index: int) -> bool:
    """Whether a row with one header word in it is an ordinary row all the same."""
    filled = rows[index].filled
    if len(filled) > 1:
        return any("@" in cell for cell in filled) or (len(filled) == 2 and filled[1][0].isdigit())
    # In the middle of a plain list, a lone "Guest" is somebody.
    under_a_name = index and rows[index - 1].number + 1 == rows[index].number
    return index > 3 or bool(
        under_a_name and plain(filled[0]) in ("guest", "member", "first", "last")
    )
