"""A page as a device holds it: its buttons post what was drawn, however long ago that was."""

import json
import re
from dataclasses import dataclass, field
from html.parser import HTMLParser


@dataclass
class Form:
    attrs: dict
    fields: list = field(default_factory=list)


class Drawn(HTMLParser):
    def __init__(self, client, address):
        super().__init__()
        self.client, self.address = client, address
        self.form, self.buttons, self.label = Form({}), [], None
        page = client.get(address)
        assert page.status_code == 200
        self.text = page.content.decode()
        self.feed(self.text)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self.form = Form(attrs)
        elif tag == "button":
            self.label = []
            self.buttons.append((self.form, attrs, self.label))
        elif attrs.get("type") == "submit":
            self.buttons.append((self.form, attrs, [attrs.get("value", "")]))
        elif tag == "select":
            self.select, self.first_option = attrs.get("name"), "multiple" not in attrs
        elif tag == "option" and (self.first_option or "selected" in attrs):
            self.form.fields = [one for one in self.form.fields if one[0] != self.select]
            self.form.fields.append((self.select, attrs.get("value") or ""))
            self.first_option = False
        elif tag == "input" and "name" in attrs:
            is_tick = attrs.get("type") in {"checkbox", "radio"}
            if not is_tick or "checked" in attrs:
                self.form.fields.append((attrs["name"], attrs.get("value") or ""))

    def handle_data(self, data):
        if self.label is not None:
            self.label.append(data)

    def handle_endtag(self, tag):
        if tag == "button":
            self.label = None

    def press(self, name, typed=None):
        """Returns all that the person is then shown."""
        form, button = next(
            (form, attrs)
            for form, attrs, label in self.buttons
            if re.search(name, attrs.get("aria-label") or "".join(label))
        )
        data = {}
        for key, value in form.fields:
            data.setdefault(key, []).append(value)
        data |= json.loads(button.get("hx-vals", "{}")) | (typed or {})
        if "name" in button:
            data[button["name"]] = button["value"]
        if path := button.get("hx-post") or form.attrs.get("hx-post"):
            answer = self.client.post(path, data, headers={"HX-Request": "true"})
            return answer.get("HX-Trigger", "") + answer.content.decode()
        path = button.get("formaction") or form.attrs.get("action") or self.address
        return self.client.post(path, data, follow=True).content.decode()
