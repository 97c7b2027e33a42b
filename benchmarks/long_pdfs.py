"""What ten times the players costs in the PDFs that list them all."""

import time

from benchmarks.festival import Desk, Size
from benchmarks.scratch import scratch_installation

ALLOWED_RATIO = 12
ROUNDS = 3
SIZES = (Size(1_000, 1_000, 1_000), Size(10_000, 10_000, 10_000))
SHEETS = {"results": "results-sheet.pdf", "signing": "cash/signing-sheet.pdf"}


def finish(desk: Desk) -> None:
    """Everyone but one goes out, so that all have a place and a prize to sign for."""
    from tournaments.models import Elimination, Entry, Hand
    from tournaments.services.entries.registration_window import close_registration

    event, out = desk.event, desk.playing[1:]
    first = event.hands.count() + 1
    hands = Hand.objects.bulk_create(
        Hand(tournament=event, flight_id=entry.playing_in_id, order=order)
        for order, entry in enumerate(out, first)
    )
    Elimination.objects.bulk_create(
        Elimination(tournament=event, hand=hand, entry=entry)
        for hand, entry in zip(hands, out, strict=True)
    )
    others = event.entries.exclude(pk=desk.playing[0].pk)
    others.update(status=Entry.Status.OUT, table=None, seat=None)
    close_registration(None, event)


def seconds(desk: Desk, path: str) -> float:
    desk.take_over()
    start = time.process_time()
    assert desk.client.get(desk.url + path).content.startswith(b"%PDF")
    return time.process_time() - start


def main() -> None:
    worst = 0.0
    with scratch_installation() as home:
        desks = []
        for size in SIZES:
            desks.append(Desk(home / f"{size.entries}.sqlite3", size))
            finish(desks[-1])
        print(f"{'CPU s':<10}{'1,000':>8}{'10,000':>8}{'ratio':>7}")
        for name, path in SHEETS.items():
            rounds = [[seconds(desk, path) for desk in desks] for _ in range(ROUNDS)]
            small, large = map(min, zip(*rounds, strict=True))
            worst = max(worst, large / small)
            print(f"{name:<10}{small:>8.2f}{large:>8.2f}{large / small:>7.1f}")
    print(f"Worst ratio {worst:.1f}; at most {ALLOWED_RATIO} is allowed.")
    raise SystemExit(worst > ALLOWED_RATIO)


if __name__ == "__main__":
    main()
