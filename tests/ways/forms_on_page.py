"""Reads a page as a browser with htmx would: which buttons it has, and what each one sends."""

import json
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin

_EMPTY_TAGS = {"input", "br", "hr", "img", "meta", "link", "col", "source", "wbr"}


@dataclass(eq=False)
class Element:
    tag: str
    attrs: dict
    parent: "Element | None" = None
    children: list = field(default_factory=list)

    def inside(self):
        for child in self.children:
            if isinstance(child, Element):
                yield child
                yield from child.inside()

    def and_outside(self):
        yield self
        if self.parent:
            yield from self.parent.and_outside()

    def closest(self, tag):
        return next((one for one in self.and_outside() if one.tag == tag), None)

    def inherited(self, name):
        return next((one.attrs[name] for one in self.and_outside() if name in one.attrs), "")

    @property
    def text(self):
        return "".join(child if isinstance(child, str) else child.text for child in self.children)

    @property
    def words(self):
        return " ".join(self.text.split())

    def matches(self, selector):
        """Knows `#id`, `.class`, `tag`, `[name]` and `[name=value]`, with spaces between them."""
        *outer, last = selector.split()
        if last[0] == "#":
            found = self.attrs.get("id") == last[1:]
        elif last[0] == ".":
            found = last[1:] in self.attrs.get("class", "").split()
        elif last[0] == "[":
            name, _, value = last[1:-1].partition("=")
            found = name in self.attrs and value in ("", self.attrs[name])
        else:
            found = self.tag == last
        if found and outer:
            return any(one.matches(" ".join(outer)) for one in self.parent.and_outside())
        return found


@dataclass
class Button:
    label: str
    method: str
    url: str
    by_htmx: bool
    values: dict  # by name, the list of values that a press sends
    boxes: dict  # by name, the elements of the form, whether they send anything or not


class Page(HTMLParser):
    def __init__(self, url, html, runs_htmx=True):
        super().__init__()
        self.url, self.runs_htmx = url, runs_htmx
        self.root = self.open = Element("page", {})
        self.feed(html)
        self.elements = list(self.root.inside())

    def handle_starttag(self, tag, attrs):
        element = Element(tag, {name: value or "" for name, value in attrs}, self.open)
        self.open.children.append(element)
        if tag not in _EMPTY_TAGS:
            self.open = element

    def handle_endtag(self, tag):
        if closed := self.open.closest(tag):
            self.open = closed.parent

    def handle_data(self, data):
        self.open.children.append(data)

    def select(self, selector):
        return [element for element in self.elements if element.matches(selector)]

    def buttons(self):
        for element in self.elements:
            is_button = element.tag == "button" or element.attrs.get("type") == "submit"
            if is_button and "disabled" not in element.attrs and (button := self._button(element)):
                yield button

    def _form_of(self, element):
        if "form" in element.attrs:
            return next(iter(self.select(f"#{element.attrs['form']}")), None)
        return element.closest("form")

    def _button(self, element):
        form, attrs = self._form_of(element), element.attrs
        submits = form and attrs.get("type", "submit") == "submit"
        sender = None
        if self.runs_htmx and "hx-post" in attrs:
            sender = element
        elif self.runs_htmx and submits and "hx-post" in form.attrs:
            sender = form
        elif not submits:
            return None
        boxes = [
            one for one in self.elements if _is_box(one) and form and self._form_of(one) is form
        ]
        if sender:
            method, url = "post", sender.attrs["hx-post"]
            boxes += [one for one in self._included(sender) if one not in boxes]
        else:
            method = attrs.get("formmethod") or form.attrs.get("method", "get")
            url = attrs.get("formaction") or form.attrs.get("action", "")
        values, by_name = {}, {}
        for box in boxes:
            by_name.setdefault(box.attrs["name"], []).append(box)
            values.setdefault(box.attrs["name"], []).extend(_sent_by(box))
        if "name" in attrs:
            values.setdefault(attrs["name"], []).append(attrs.get("value", ""))
        for outer in reversed(list(sender.and_outside())) if sender else ():
            for name, value in json.loads(outer.attrs.get("hx-vals", "{}")).items():
                values[name] = value if isinstance(value, list) else [value]
        label = element.words or attrs.get("value", "")
        return Button(label, method.lower(), urljoin(self.url, url), bool(sender), values, by_name)

    def _included(self, sender):
        for selector in filter(None, sender.inherited("hx-include").split(", ")):
            if selector == "this":
                found = [next(one for one in sender.and_outside() if "hx-include" in one.attrs)]
            elif selector == "closest form":
                found = [sender.closest("form")]
            else:
                found = self.select(selector)
            for element in found:
                yield from filter(_is_box, [element, *element.inside()])


def _is_box(element):
    attrs = element.attrs
    is_control = element.tag in ("input", "select", "textarea") and attrs.get("type") != "submit"
    return is_control and "name" in attrs and "disabled" not in attrs


def _sent_by(box):
    if box.tag == "textarea":
        return [box.text.removeprefix("\n")]
    if box.tag == "select":
        options = [one for one in box.inside() if one.tag == "option"]
        chosen = [one for one in options if "selected" in one.attrs]
        if not chosen and "multiple" not in box.attrs:
            chosen = options[:1]
        return [one.attrs.get("value", one.words) for one in chosen]
    if box.attrs.get("type") in ("checkbox", "radio"):
        return [box.attrs.get("value", "on")] if "checked" in box.attrs else []
    if box.attrs.get("type") == "file":
        return []
    return [box.attrs.get("value", "")]
