"""From a prize pool and a plan to a prize for each place."""

from tournaments.rules.payouts.plan import CURVES, MODES, GridRow, PayoutPlan, check_plan
from tournaments.rules.payouts.table import PayoutTable, payout_table
from tournaments.rules.payouts.tiering import Tier, tiers
