"""What each player gets from the chip case, as rows for the page and as a printed sheet."""

from dataclasses import dataclass

from tournaments.printing.blocks import Column, Row
from tournaments.printing.document import Document, Letterhead, Printed
from tournaments.rules.chip_case import Chip, ChipPlan, Night
from tournaments.rules.colours import CHIP_COLOURS
from tournaments.rules.money import format_count


@dataclass(frozen=True)
class Line:
    chip: Chip
    each: int
    left: int

    @property
    def worth(self) -> int:
        return self.each * self.chip.value

    @property
    def fill(self) -> str:
        return CHIP_COLOURS.get(self.chip.colour, "none")


def lines_of(chips: list[Chip], plan: ChipPlan) -> list[Line]:
    counted = [chip for chip in chips if chip.owned]
    each, left = plan.per_player, plan.left_in_case
    return [Line(chip, each.get(chip.value, 0), left[chip.value]) for chip in counted]


def chip_sheet(
    head: Letterhead, title: str, night: Night, plan: ChipPlan, lines: list[Line]
) -> Printed:
    def number(count: int) -> str:
        return format_count(count, head.locale)

    document = Document(head, title, "What each player gets", size=12)
    figures = [("Players", night.players), ("Starting stack", night.stack)]
    figures.append(("Such stacks in the case", plan.stacks))
    document.figures([(label, number(count)) for label, count in figures])
    document.space(12)
    titles = ("Each player gets", "Worth", "Left in the case")
    columns = [Column("Chip", 1.3), *(Column(title, align="right") for title in titles)]
    rows = [
        Row(
            [
                f"{number(line.chip.value)} {line.chip.colour}",
                *map(number, (line.each, line.worth, line.left)),
            ]
        )
        for line in lines
    ]
    sums = (sum(plan.per_player.values()), night.stack, sum(plan.left_in_case.values()))
    document.table(columns, [*rows, Row(["In all", *map(number, sums)], bold=True)], pad=6)
    document.space(12)
    for sentence in plan.shortfalls:
        document.paragraph(sentence, bold=True)
    return document.render()
