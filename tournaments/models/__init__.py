from tournaments.models.audit import AuditLine
from tournaments.models.cash import CashCount, Donation, Payment, Settlement
from tournaments.models.entries import Bag, Entry
from tournaments.models.flights import Flight
from tournaments.models.floor import Clock, Level, SavedStructure, Screen, Table, VenueTable
from tournaments.models.imports import PlayerImport, RememberedAnswer, Upload
from tournaments.models.nights import HistoryImport, ImportedIdentity, Night, NightResult
from tournaments.models.operations import CacheEntry, IdempotencyKey, SecretKey, SignInLink
from tournaments.models.payouts import ExtraPrize, HouseStructure, PayoutLine, PayoutVersion
from tournaments.models.penalties import Penalty
from tournaments.models.players import Exclusion, NameChange, Player
from tournaments.models.prices import Price
from tournaments.models.purchases import Method, Purchase, Void
from tournaments.models.reservations import PersonalLink, PlaceRequest, Reservation
from tournaments.models.results import AgreedPrize, Agreement, Elimination, Envelope, Hand, Knockout
from tournaments.models.seasons import DuesPayment, FundPayment, PointsAdjustment, Season, Standing
from tournaments.models.series import Series, SeriesDate
from tournaments.models.tickets import BuyBack, Ticket
from tournaments.models.tournament import Tournament
from tournaments.models.venue import Currency, Venue
