"""How much of the pool is misplaced, given only a real table's pool, places, first and last."""

from statistics import median

from tests.payouts.real_tables import misplaced, planned, real_tables


def power_law(real: list[int]) -> list[float]:
    """The usual method: last + (first - last) / place^a, with `a` solved for the pool."""
    low, high = 0.0, 20.0
    for _ in range(50):
        power = (low + high) / 2
        made = [real[-1] + (real[0] - real[-1]) / at**power for at in range(1, len(real) + 1)]
        low, high = (power, high) if sum(made) > sum(real) else (low, power)
    return made


def main() -> None:
    for title, file_name in (
        ("Tables that the shape was chosen on", "payout_tables.json"),
        ("Tables kept out of that choice", "payout_tables_held_out.json"),
    ):
        print(f"{title:<36}{'places':>7}{'planner':>9}{'power law':>11}")
        ours, plain = [], []
        for name, real in real_tables(file_name).items():
            ours.append(misplaced(planned(real), real))
            plain.append(misplaced(power_law(real), real))
            print(f"  {name:<34}{len(real):>7}{ours[-1]:>9.1%}{plain[-1]:>11.1%}")
        for name, summary in (("median", median), ("worst", max)):
            print(f"  {name:<41}{summary(ours):>9.1%}{summary(plain):>11.1%}")


if __name__ == "__main__":
    main()
