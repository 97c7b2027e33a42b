"""A .tdt file as data. It is JavaScript, and is never run.

It is JSON but for bare keys and `new Name(...)`, so those are rewritten and `json` does the rest.
A general parser takes twenty times as long, and a league brings hundreds of files.
"""

import json
import re
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from tournaments.files.decoding import decode
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_NAME
from tournaments.rules.money import major_unit
from tournaments.rules.names import one_line
from tournaments.rules.parsing import quoted

MAX_TDT_BYTES = 4 * 1024 * 1024
_LARGEST = 10**9  # of an amount, a count or points
_TOKEN = re.compile(
    r"""(?P<text>"(?:[^"\\]++|\\.)*+"?)
    | (?:new\s++(?P<made>[\w.$]++)|Map\.from)\s*+(?P<call>\()
    | (?P<word>[\w$]++)(?P<key>\s*+:)?
    | ,\s*+(?=[]}]) | \)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r'\\(?:(["\\/bfnrt]|u[0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))', re.DOTALL)
_MADE = "\0"  # the key under which an object keeps the name of its class


class Node:
    """An object of the file. A field that is unset gives its zero; one of another type refuses."""

    def __init__(self, fields: Any, path: str, currency: str = "USD") -> None:
        if not isinstance(fields, dict | None):
            raise _damaged(path)
        self.fields, self.path, self.currency = fields or {}, path, currency

    def __bool__(self) -> bool:
        return bool(self.fields)

    def __getitem__(self, name: str) -> "Node":
        return Node(self.fields.get(name), name, self.currency)

    @property
    def kind(self) -> str:
        return str(self.fields.get(_MADE, ""))

    def items(self, name: str) -> list[Any]:
        return self._typed(name, list) or []

    def each(self, name: str) -> list["Node"]:
        return [Node(item, name, self.currency) for item in self.items(name) if item is not None]

    def by_id(self, name: str) -> dict[str, "Node"]:
        """A Map, which is written as an object or as a list of pairs."""
        pairs = self._typed(name, dict | list) or []
        pairs = [list(pair) for pair in pairs.items()] if isinstance(pairs, dict) else pairs
        if not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
            raise _damaged(name)
        return {str(key): Node(one, name, self.currency) for key, one in pairs if key != _MADE}

    def text(self, name: str) -> str:
        return str(self._typed(name, str | int) or "")

    def line(self, name: str) -> str:
        return one_line(self.text(name)[: 4 * MAX_NAME])[:MAX_NAME]

    def flag(self, name: str) -> bool:
        return bool(self.fields.get(name))

    def number(self, name: str, largest: int = _LARGEST) -> Decimal:
        return _number(self.fields.get(name), name, largest)

    def whole(self, name: str, largest: int = _LARGEST) -> int:
        return int(self.number(name, largest))

    def total(self, name: str) -> Decimal:
        """Of a number or a list of them, as a rake is."""
        value = self.fields.get(name)
        parts = value if isinstance(value, list) else [value]
        return _number(sum(_number(part, name, _LARGEST) for part in parts), name, _LARGEST)

    def money(self, name: str) -> int:
        return int((self.total(name) * major_unit(self.currency)).to_integral(ROUND_HALF_UP))

    def _typed(self, name: str, kind: Any) -> Any:
        if not isinstance(value := self.fields.get(name), kind | None):
            raise _damaged(name)
        return value


def is_tdt(content: bytes) -> bool:
    return bool(re.search(rb"new\s+Tournament\s*\(", content[:2_000].replace(b"\0", b"")))


def open_tdt(content: bytes, currency: str) -> Node:
    """The file's Tournament."""
    if len(content) > MAX_TDT_BYTES:
        raise invalid("file", f"It is over {MAX_TDT_BYTES >> 20} MB, which no .tdt file is.")
    if not is_tdt(content):
        raise invalid("file", "It is not a file of The Tournament Director.")
    source = decode(content).text.removeprefix("\ufeff").strip("\0\x1a; \t\r\n")
    try:
        data = json.loads(
            _TOKEN.sub(_as_json, source),
            strict=False,
            object_hook=_unwrapped,
            parse_float=Decimal,
            parse_constant=lambda _: None,
        )
    except RecursionError:
        raise invalid("file", "It is nested far more deeply than any .tdt file.") from None
    except (ValueError, ArithmeticError):
        raise invalid("file", "It is cut short or damaged. Try its latest autosave.") from None
    whole = Node(data, "start", currency)
    version, event = whole.text("V"), whole["T"]
    if not re.match(r"3\.[1-9]", version):
        raise invalid(
            "file",
            f"It is from version {quoted(version or 'unknown')} of The Tournament Director, which "
            "is not read. Open it in version 3.4 to 3.7, and save it again.",
        )
    if not event["Financials"]["Buyins"]:
        raise _damaged("Financials")
    return event


def _as_json(token: re.Match[str]) -> str:
    if text := token["text"]:
        return _ESCAPE.sub(_json_escape, text) if "\\" in text else text
    if token["call"]:
        return f'{{"\\u0000":"{token["made"] or ""}","":['
    if token["key"]:
        return f'"{token["word"]}":'
    return {"undefined": "null", ")": "]}"}.get(token[0], token["word"] or "")


def _json_escape(escape: re.Match[str]) -> str:
    if escape[1]:
        return escape[0]
    return f"\\u00{escape[2]}" if escape[2] else escape[3]


def _unwrapped(fields: dict[str, Any]) -> Any:
    """`new Name(value)` is that value."""
    if _MADE not in fields or not isinstance(fields.get(""), list):
        return fields
    value = fields[""][0] if fields[""] else None
    return value | {_MADE: fields[_MADE]} if isinstance(value, dict) else value


def _number(value: Any, name: str, largest: int) -> Decimal:
    if isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]{1,20})?|", value):
        value = Decimal(value or 0)
    if not isinstance(value, int | Decimal | None) or not -largest <= (value or 0) <= largest:
        raise _damaged(name)
    return Decimal(value or 0)


def _damaged(name: str) -> RuleError:
    return invalid("file", f"It is damaged: its {quoted(name)} is not what a .tdt file holds.")
