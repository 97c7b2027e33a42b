"""What each button of a page would post if nothing were typed, and where the page links to."""

import json
import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

_NEVER_CLOSED = {"input", "meta", "link", "br", "img", "hr", "col"}


@dataclass
class Press:
    url: str
    is_htmx: bool
    fields: dict[str, list[str]]
    choices: dict[str, list[str]]  # what each list, radio button and checkbox offers


@dataclass(eq=False)
class _Element:
    tag: str
    attributes: dict[str, str]
    parents: list["_Element"]
    values: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)

    def is_in(self, other: "_Element") -> bool:
        by_name = "form" in self.attributes and self.attributes["form"] == other.attributes.get(
            "id"
        )
        return by_name or other is self or other in self.parents


class Page(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.open: list[_Element] = []
        self.by_id: dict[str, _Element] = {}
        self.controls: list[_Element] = []
        self.buttons: list[_Element] = []
        self.links: list[str] = []
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        element = _Element(tag, given, self.open[:])
        self.by_id[given.get("id", "")] = element
        self.links += [given[name] for name in ("href", "hx-get") if name in given]
        if tag == "option":
            self._add_option(given)
        elif tag == "button" or given.get("type") == "submit":
            self.buttons.append(element)
        elif tag in {"input", "select", "textarea"} and "name" in given and "disabled" not in given:
            self.controls.append(element)
            if given.get("type") in {"checkbox", "radio"}:
                element.choices = [given.get("value", "on")]
                element.values = element.choices * ("checked" in given)
            elif tag != "select" and given.get("type") != "file":
                element.values = [given.get("value", "")]
        if "hx-post" in given and element not in self.buttons[-1:]:
            self.buttons.append(element)
        if tag not in _NEVER_CLOSED:
            self.open.append(element)

    def _add_option(self, given: dict[str, str]) -> None:
        if self.controls and (select := self.controls[-1]) in self.open:
            select.choices.append(given.get("value", ""))
            if "selected" in given or not select.values:
                select.values = select.choices[-1:]

    def handle_data(self, data: str) -> None:
        if self.open and self.open[-1].tag == "textarea":
            self.open[-1].values = [data.removeprefix("\n")]

    def handle_endtag(self, tag: str) -> None:
        while tag in [element.tag for element in self.open] and self.open.pop().tag != tag:
            pass

    def target(self, button: _Element, here: str) -> str:
        """The address that it posts to, or nothing."""
        form = self._form_of(button)
        if "hx-post" in button.attributes:
            return button.attributes["hx-post"] or here
        if (
            not form
            or button.attributes.get("type") == "button"
            or "formmethod" in button.attributes
        ):
            return ""
        if form.attributes.get("method") != "post" and "hx-post" not in form.attributes:
            return ""
        own = button.attributes.get("formaction") or form.attributes.get("hx-post")
        return own or form.attributes.get("action") or here

    def press(self, button: _Element, here: str) -> Press:
        form, own = self._form_of(button), button.attributes
        given = (form.attributes if form else {}) | own
        boxes = [box for box in (form, button) if box]
        included = given.get("hx-include", "")
        boxes += [
            self.by_id[name] for name in re.findall(r"#([\w-]+)", included) if name in self.by_id
        ]
        whole_page = "[data-" in included or ".stack" in included
        press = Press(self.target(button, here), "hx-post" in given, {}, {})
        for control in self.controls:
            if whole_page or any(map(control.is_in, boxes)):
                name = control.attributes["name"]
                press.fields.setdefault(name, []).extend(control.values)
                press.choices.setdefault(name, []).extend(filter(None, control.choices))
        if "name" in own:
            press.fields[own["name"]] = [own.get("value", "")]
        for name, value in json.loads(given.get("hx-vals", "{}")).items():
            press.fields[name] = [str(value)]
        return press

    def _form_of(self, button: _Element) -> _Element | None:
        if "form" in button.attributes:
            return self.by_id.get(button.attributes["form"])
        return next((one for one in [button, *button.parents] if one.tag == "form"), None)
