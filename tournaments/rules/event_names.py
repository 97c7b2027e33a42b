"""The name of the next event in a series."""

import re

_NUMBERED = re.compile(
    r"(?i)((?:\b(?:week|wk|night|round|game|event|leg|no|nr|woche|runde|spieltag|abend|semaine"
    r"|manche|semana|jornada|rodada|etapa)\.?|#) ?)([0-9]{1,4})\b"
)


def next_name(name: str) -> str:
    """Any other number may be a year or a buy-in, so it stays.

    >>> next_name("2026 League, week 09 of 12"), next_name("Friday #3"), next_name("Friday 100")
    ('2026 League, week 10 of 12', 'Friday #4', 'Friday 100')
    """
    return _NUMBERED.sub(
        lambda found: f"{found[1]}{int(found[2]) + 1:0{len(found[2])}}", name, count=1
    )
