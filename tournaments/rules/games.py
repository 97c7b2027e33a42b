"""What is played: the games and mixes that are known by name."""

MAX_GAME = 200
USUAL_GAME = "No-Limit Hold'em"

BETTING = {"no_limit": "No-limit", "pot_limit": "Pot-limit", "limit": "Limit"}
ANTE_FROM = {"big_blind": "Big blind", "button": "Button", "everyone": "Everyone"}
