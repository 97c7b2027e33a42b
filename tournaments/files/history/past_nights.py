"""What every kind of history file becomes. Money is in minor units, points in thousandths."""

import json
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from tournaments.rules.errors import invalid

STILL_IN = 0


@dataclass
class Person:
    key: str  # the file's id for them, or else their folded name
    name: str
    has_id: bool = False
    full_name: str = ""  # where the file knows them by a nickname
    email: str = ""


@dataclass
class PastResult:
    person: Person
    place: int = STILL_IN
    knockouts: float = 0
    reentries: int = 0
    rebuys: int = 0
    addons: int = 0
    buyin_cost: int = 0
    rebuy_cost: int = 0
    addon_cost: int = 0
    bounty_cost: int = 0
    prize: int = 0
    bounties: int = 0
    own_bounty: int = 0  # the part of `bounties` that was their own
    cash_adjustment: int = 0
    extra_points: int = 0


@dataclass
class PastNight:
    key: str
    file: str
    name: str
    starts_at: str  # ISO 8601, with its offset
    results: list[PastResult]  # best first
    players: int
    series: str = ""  # the league and season that its file names
    formula: str = ""
    pool: int = 0
    paid_places: int = 0
    final_table: int = 9
    # The prize and points of each place that the file leaves undecided, from first.
    undecided: list[list[int]] = field(default_factory=list)

    @property
    def has_id(self) -> bool:
        """False for a spreadsheet's night, which only its date and results tell from another."""
        return self.results[0].person.has_id

    @property
    def still_in(self) -> list[PastResult]:
        return [result for result in self.results if result.place == STILL_IN]

    @property
    def prizes(self) -> int:
        return sum(one.prize for one in self.results) + sum(prize for prize, _ in self.undecided)

    def finished(self, places: Sequence[int]) -> "PastNight":
        """With a place for each of `still_in`. Those given the same place share its prizes."""
        left = self.still_in
        ranks = [1 + sum(other < place for other in places) for place in places]
        if len(places) != len(left) or ranks != list(places):
            raise invalid(
                "order",
                f"{self.file}: give each of the {len(left)} players who were left a place from 1. "
                "After a tie skip a place, as in 1, 1, 3.",
            )
        decided = []
        for index, (result, place) in enumerate(zip(left, places, strict=True)):
            tied = places.count(place)
            prize, points = map(sum, zip(*self.undecided[place - 1 :][:tied], strict=True))
            gets_odd_unit = places[:index].count(place) < prize % tied
            prize = result.prize + prize // tied + gets_odd_unit
            points = result.extra_points + round(points / tied)
            decided.append(replace(result, place=place, prize=prize, extra_points=points))
        results = sorted(decided + self.results[len(left) :], key=lambda result: result.place)
        return replace(self, results=results, undecided=[])


@dataclass
class PastNights:
    currency: str
    nights: list[PastNight] = field(default_factory=list)  # in the order of play
    warnings: list[str] = field(default_factory=list)
    # Not read yet, as the director may correct how they are read: the name and content of each.
    spreadsheets: list[tuple[str, bytes]] = field(default_factory=list)
    learned: dict[str, str] = field(default_factory=dict)  # the answers to remember

    def as_bytes(self) -> bytes:
        """To keep between a preview and its import, so that .tdt files are read once."""
        return json.dumps(asdict(self), default=lambda raw: b64encode(raw).decode()).encode()

    @classmethod
    def from_bytes(cls, kept: bytes) -> "PastNights":
        def night(stored: dict[str, Any]) -> PastNight:
            rows = [row | {"person": Person(**row["person"])} for row in stored["results"]]
            stored["results"] = [PastResult(**row) for row in rows]
            return PastNight(**stored)

        stored = json.loads(kept)
        nights = list(map(night, stored["nights"]))
        sheets = [(name, b64decode(raw)) for name, raw in stored.get("spreadsheets", ())]
        return cls(stored["currency"], nights, stored["warnings"], sheets)
