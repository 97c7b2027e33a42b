"""Boxes that hold a short list, a row to a line: expenses, and other sizes of an extra."""

import re
from typing import Any

from django import forms

from tournaments.rules import parsing
from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_LISTED
from tournaments.web.core.forms import AmountField


class RowsField(AmountField):
    widget = forms.Textarea({"rows": 2})
    example = ""
    shape: re.Pattern[str]

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"placeholder": self.example}

    def to_python(self, value: Any) -> Any:
        return super().to_python(value) or []

    def parse(self, text: str, locale: str) -> Any:
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        if len(lines) > MAX_LISTED:
            raise invalid("", f"List at most {MAX_LISTED}.")
        rows = []
        for line in lines:
            if not (found := self.shape.fullmatch(line[:300])):
                raise invalid("", f"Write {parsing.quoted(line)} like “{self.example}”.")
            rows.append(self.row(found, locale))
        return rows

    def show(self, value: Any, locale: str) -> str:
        return "\n".join(self.line(row, locale) for row in value)

    def row(self, found: re.Match[str], locale: str) -> dict[str, Any]:
        raise NotImplementedError

    def line(self, row: dict[str, Any], locale: str) -> str:
        raise NotImplementedError


class ExpensesField(RowsField):
    example = "Food: 25"
    # With no colon, only a name without figures: "Table 2 500" could be either.
    shape = re.compile(r"(.*\S(?= ?:)|[^\d:]*[^\d\s:$€£-](?= (?!.*\d \d)))[ :]+([^:]*\d[^:]*)")

    def row(self, found: re.Match[str], locale: str) -> dict[str, Any]:
        return {"name": found[1], "amount": parsing.parse_amount(found[2], self.currency, locale)}

    def line(self, row: dict[str, Any], locale: str) -> str:
        return f"{row['name']}: {parsing.typed_amount(row['amount'], self.currency, locale)}"


class SizesField(RowsField):
    example = "20 for 25k"
    shape = re.compile(
        r"(?i)(.+?)(?: for |[:=] ?)(.+?)(?: chips)?"
        r"(?:,? from (?:the )?([0-9]{1,6})(?:st|nd|rd|th)?)?"
    )

    def row(self, found: re.Match[str], locale: str) -> dict[str, Any]:
        price = parsing.parse_amount(found[1], self.currency, locale)
        later = {"from_purchase": int(found[3])} if found[3] else {}
        return {"price": price, "chips": parsing.parse_chips(found[2], locale), **later}

    def line(self, row: dict[str, Any], locale: str) -> str:
        price = parsing.typed_amount(row["price"], self.currency, locale)
        later = f" from {row['from_purchase']}" if "from_purchase" in row else ""
        return f"{price} for {row['chips']}{later}"
