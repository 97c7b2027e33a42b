"""The payouts after a deal, for the screens and sheets that show the payout table."""

from dataclasses import dataclass

from tournaments.services.payouts.figures import Figures
from tournaments.services.play.agreements import deal_prizes, left_to_play_for
from tournaments.services.play.results import Result, results_of


@dataclass(frozen=True)
class AgreedPayouts:
    results: list[Result]  # of the players in the deal, best first
    left_to_play_for: int  # nothing once it is won, when it is in the winner's prize

    @property
    def first_place_below(self) -> int:
        """From here down the payout table still holds."""
        return len(self.results) + 1

    @property
    def total(self) -> int:
        return sum(result.prize for result in self.results) + self.left_to_play_for


def agreed_payouts(figures: Figures) -> AgreedPayouts | None:
    """None without a deal."""
    event = figures.tournament
    if not (players := len(deal_prizes(event))):
        return None
    left = 0 if event.is_over else left_to_play_for(figures) or 0
    return AgreedPayouts([one for one in results_of(event, players) if one.in_deal], left)
