"""What is played. A game is free text, and its name says how it is bet and whether it is a mix."""

import re
from dataclasses import dataclass
from functools import lru_cache

MAX_GAME = 200
MAX_HANDS_PER_GAME = 100
USUAL_GAME = "No-Limit Hold'em"
UNNAMED_MIX = "Mixed games"

NO_LIMIT, POT_LIMIT, LIMIT = "no_limit", "pot_limit", "limit"
BETTING = {NO_LIMIT: "No-limit", POT_LIMIT: "Pot-limit", LIMIT: "Limit"}
ANTE_FROM = {"big_blind": "Big blind", "button": "Button", "everyone": "Everyone"}

# Each of these presets is the standard pace, played as this game.
GAME_PRESETS = {
    "plo": "Pot-Limit Omaha",
    "nlh-plo": "No-Limit Hold'em / Pot-Limit Omaha",
    "horse": "H.O.R.S.E.",
    "8-game": "8-Game",
}

_LETTERS = {
    "T": "Limit 2-7 Triple Draw",
    "H": "Limit Hold'em",
    "O": "Limit Omaha Hi-Lo",
    "R": "Razz",
    "S": "Seven-Card Stud",
    "E": "Seven-Card Stud Hi-Lo",
    "N": USUAL_GAME,
    "P": "Pot-Limit Omaha",
}
_MIXES = {
    "H.O.R.S.E.": "HORSE",
    "H.O.S.E.": "HOSE",
    "T.O.R.S.E.": "TORSE",
    "8-Game": "THORSENP",
}
SUGGESTED_GAMES = list(dict.fromkeys([USUAL_GAME, *GAME_PRESETS.values(), *_LETTERS.values()]))

_BETTING_WORDS = {
    NO_LIMIT: re.compile(r"\b(no ?limit|nl(he?|o\d?|th)?)\b"),
    POT_LIMIT: re.compile(r"\b(pot ?limit|pl(he?|o\d?)?|big o)\b"),
    LIMIT: re.compile(r"\b(limit|fl|lhe|l?o8|stud|razz)\b"),
}
_FAMILIES = {
    "razz": re.compile(r"\brazz\b"),
    "stud": re.compile(r"\bstud\b|^eights? or better$"),
    "holdem": re.compile(r"\b(hold ?em|[np]lt?he?|lhe|pineapple|short deck)\b"),
    "omaha": re.compile(r"\b(omaha|[np]lo\d?|l?o8|big o|courchevel)\b"),
    "draw": re.compile(r"\b(draw|lowball|badugi|badeucy|badacey|2 7)\b"),
}
_HI_LO = re.compile(r"\b(hi(gh)? ?low?|(8|eights?) or better|(stud|omaha) (8|eight)|l?o8)\b")
_UNLISTED_MIX = re.compile(r"\b(mix|mixed|dealer ?s? choice|(\d+|nine|ten) game)\b")
_MORE_HOLE_CARDS = re.compile(r"[56]|\b(five|six|big o|courchevel)\b")
_BETTING_PREFIX = re.compile(r"(?i)^(no|pot|fixed)?[ -]?limit ")
# A bare slash is tried last, since "Omaha Hi/Lo" has one.
_BETWEEN_GAMES = (re.compile(r", | [/+&] "), re.compile(r"[/,+]"))


@dataclass(frozen=True)
class Game:
    name: str
    betting: str = ""  # empty if the name does not say, as in "Omaha"
    family: str = ""  # a key of `_FAMILIES`; empty for a name such as "Dealer's Choice"

    @property
    def is_stud(self) -> bool:
        return self.family in {"stud", "razz"} and self.betting == LIMIT


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold().replace(".", "")))


def _game(name: str) -> Game:
    words = _words(name)
    betting = next((key for key, said in _BETTING_WORDS.items() if said.search(words)), "")
    family = next((key for key, said in _FAMILIES.items() if said.search(words)), "")
    return Game(name, betting or (LIMIT if family == "stud" else ""), family)


def mix_named_in(text: str) -> str:
    """The known mix that these words name, or "".

    >>> mix_named_in("Event 9: $400 HORSE"), mix_named_in("Eight Game Mix"), mix_named_in("Razz")
    ('H.O.R.S.E.', '8-Game', '')
    """
    words = re.sub(r"\b(eight |8)game", "8 game", _words(text))
    return next((mix for mix in _MIXES if f" {_words(mix)} " in f" {words} "), "")


def limit_game_named_in(text: str) -> str:
    """The usual name of the one limit game that a title speaks of, or "".

    >>> [limit_game_named_in(t) for t in ("$200 Stud 8 or Better", "Razz night", "Stud and Razz")]
    ['Seven-Card Stud Hi-Lo', 'Razz', '']
    """
    words = _words(text)
    families = [family for family, said in _FAMILIES.items() if said.search(words)]
    is_split = _HI_LO.search(words)
    match families:
        case ["stud"]:
            return _LETTERS["E" if is_split else "S"]
        case ["omaha"]:
            return _LETTERS["O"] if is_split else "Limit Omaha"
        case ["razz"]:
            return _LETTERS["R"]
        case ["holdem"]:
            return _LETTERS["H"]
        case ["draw"] if "2 7" in words:
            return _LETTERS["T"]
    return ""


def spelled_out(text: str) -> str:
    """Sheets often give a game by its letter in H.O.R.S.E.

    >>> spelled_out("R/S"), spelled_out("Omaha Hi/Lo")
    ('Razz, Seven-Card Stud', 'Omaha Hi/Lo')
    """
    letters = re.split(r" ?[/,&+] ?", text)
    if all(letter in _LETTERS for letter in letters):
        return ", ".join(_LETTERS[letter] for letter in letters)
    return text


@lru_cache(maxsize=256)
def games_in(name: str) -> tuple[Game, ...]:
    """The games of a mix in the order of play, or else the one game.

    >>> [game.name for game in games_in("NLH/PLO")], len(games_in("Pot-Limit Omaha Hi/Lo"))
    (['NLH', 'PLO'], 1)
    """
    if mix := mix_named_in(name):
        return tuple(_game(_LETTERS[letter]) for letter in _MIXES[mix])
    for between in _BETWEEN_GAMES:
        games = tuple(_game(part.strip()) for part in between.split(name))
        if len(games) > 1 and all(game.family for game in games):
            return games
    return (_game(name),)


def name_of_mix(games: list[Game]) -> str:
    """The usual name for these games in this order, or else a list of them."""
    shape = [(game.family, game.betting) for game in games]
    for mix in _MIXES:
        if shape == [(game.family, game.betting) for game in games_in(mix)]:
            return mix
    return ", ".join(game.name for game in games)


def with_betting(game: Game, betting: str) -> Game:
    """The game as it is called when it is bet this way.

    >>> with_betting(games_in("No-Limit Hold'em")[0], POT_LIMIT).name
    "Pot-Limit Hold'em"
    """
    if betting in ("", game.betting):
        return game
    name = f"{BETTING[betting].title()} {_BETTING_PREFIX.sub('', game.name)}".strip()
    return Game(name, betting, game.family)


def _may_have_stud(name: str) -> bool:
    """True for a mix that does not name its games, such as "Dealer's Choice"."""
    return not games_in(name)[0].family and bool(_UNLISTED_MIX.search(_words(name)))


def usual_seats(name: str) -> int:
    """Seats at a table. One deck serves six players at a draw game, and eight at stud."""
    families = {game.family for game in games_in(name)}
    if "draw" in families:
        return 6
    return 8 if _may_have_stud(name) or families & {"stud", "razz", "omaha"} else 9


def most_at_one_table(name: str) -> int:
    """How many can share a table when they are the whole field: ten, if one deck serves them.

    >>> [most_at_one_table(game) for game in ("NLH", "Pot-Limit Omaha", "Big O", "H.O.R.S.E.")]
    [10, 10, 8, 8]
    """
    for game in games_in(name):
        holds_more = game.family == "omaha" and _MORE_HOLE_CARDS.search(_words(game.name))
        if holds_more or _may_have_stud(name) or game.family in {"stud", "razz", "draw"}:
            return usual_seats(name)
    return 10


def usually_has_ante(name: str) -> bool:
    """False for pot-limit, alone or with no-limit, where an ante complicates counting the pot."""
    bettings = {game.betting for game in games_in(name)}
    return POT_LIMIT not in bettings or LIMIT in bettings
