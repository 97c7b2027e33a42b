"""What a scenario is, and short ways to name the screens that it uses."""

from tests.ways.ways_in import AdminList, Api, Screen


class Scenario:
    """One thing that a director does, and every way in that offers it.

    `logs` names the kinds of action that it must leave in the history. `asks` and `says` are words
    that every way in must ask first and say afterwards. `given` prepares the world's rows,
    and `then` is a page to look at afterwards, for what the next look at an event brings about.

    Each screen is then pressed again, as on a second device that still shows the old page, and must
    store nothing. Where a second press is a new wish, `repeats` says why. `meanwhile` is another
    change, made after the page was drawn, that must also make the press store nothing.
    """

    def __init__(
        self, logs, *ways, asks="", says="", given=None, meanwhile=None, repeats="", then=""
    ):
        self.logs = set(logs.split())
        self.ways = [one for way in ways for one in (way if isinstance(way, list) else [way])]
        self.asks, self.says, self.repeats = asks, says, repeats
        self.given, self.meanwhile, self.then = given, meanwhile, then

    def __str__(self):
        return " and ".join(sorted(self.logs))


def console(event, page, to=None, label="", sends=None, **typed):
    """One of an event's pages. Both paths are given from the event's own."""
    home = f"events/{{{event}}}/"
    return Screen(home + page, home + (page if to is None else to), label, _boxes(typed), sends)


def admin(event, page, to=None, label="", sends=None, **typed):
    """One of the admin's pages for running an event. `to` is a route of the console."""
    page = f"admin/tournaments/tournament/{{{event}}}/{page}"
    return Screen(page, to and f"events/{{{event}}}/{to}", label, _boxes(typed), sends)


def screen(page, to=None, label="", sends=None, after=None, **typed):
    return Screen(page, to, label, _boxes(typed), sends, after)


def both(way):
    """A page that is routed under the console and under the admin."""
    after = way.after and both(way.after)[1]
    twin = Screen(f"admin/{way.page}", f"admin/{way.to}", way.label, way.typed, way.sends, after)
    return [way, twin]


def api(event, path, verb="POST", **body):
    return Api(f"{verb} tournaments/{{{event}}}/{path}", **body)


def admin_void(model, row, reason):
    ticked = AdminList(model, "void", row)
    return screen(ticked.page, after=ticked, reason=reason)


def _boxes(typed):
    """`stack__live1` stands for the box `stack-` with the id of the row `live1`."""
    return {"{}-{{{}}}".format(*n.split("__")) if "__" in n else n: v for n, v in typed.items()}
