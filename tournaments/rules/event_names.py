"""The name of the next event in a series."""

import re

# The most certain patterns come first. After "night" or "game", a long number is a year or a
# buy-in.
_NUMBERED = [
    re.compile(rf"(?i)({before} ?)([0-9]{{1,{digits}}})\b")
    for before, digits in (
        (r"\b(?:week|wk|woche|spieltag|semaine|semana|jornada)\.?", 3),
        (r"(?:\b(?:round|leg|no|nr|runde|manche|rodada|etapa)\.?|#)", 3),
        (r"(?<!day )\b(?:night|game|event|abend)", 2),
    )
]


def next_name(name: str) -> str:
    """Adds one to a name's week or round number. Any other number may be a year or a buy-in.

    >>> next_name("2026 League, week 09 of 12"), next_name("Friday #3"), next_name("Friday 100")
    ('2026 League, week 10 of 12', 'Friday #4', 'Friday 100')
    >>> next_name("Charity Night 2026"), next_name("Friday Night 50"), next_name("Event #12 week 3")
    ('Charity Night 2026', 'Friday Night 50', 'Event #12 week 4')
    """
    for pattern in _NUMBERED:
        if found := pattern.search(name):
            number = f"{int(found[2]) + 1:0{len(found[2])}}"
            return name[: found.start(2)] + number + name[found.end() :]
    return name
