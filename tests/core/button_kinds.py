"""The kinds of action button: every way in which the templates and scripts send a press."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
_TRAITS = {
    "asks first": "data-confirm",
    "answers in a dialog": 'hx-target="#dialog"',
    "with a file": "multipart/form-data",
}
# These have no button of their own. test_questions.py and test_lost_answers.py try them.
_SEND_A_PRESS_AGAIN = {"questions.js", "form-keys.js"}
_TAG = r"(?:\{%.*?%\}|[^>])*>"


def kind_of(form: str, button: str) -> str | None:
    """From the two opening tags, as written in a template or as found in a page."""
    if "hx-post" in button:
        sender, tags = "htmx button", button
    elif "hx-get" in button or 'type="button"' in button:
        return None
    elif "hx-post" in form:
        sender, tags = "htmx form", form + button
    elif "data-import" in form:
        return "files.js"
    elif 'method="post"' in form:
        sender, tags = "page form", form + button
    else:
        return None
    traits = [trait for trait, mark in _TRAITS.items() if mark in tags]
    if "hx-get" in button:  # Out is one tag, which opens a dialog only when it does not post.
        traits = [trait for trait in traits if "dialog" not in trait]
    return ", ".join([sender, *traits])


def kinds_in_the_source() -> dict[str, str]:
    """Each kind, and one file that has it."""
    found = {}
    for template in (ROOT / "templates").rglob("*.html"):
        form = ""
        for tag in re.findall(rf"</?(?:form|button)\b{_TAG}", template.read_text("utf-8")):
            if "form" in tag[:6]:
                form = tag
            elif kind := kind_of('method="post"' if ' form="' in tag else form, tag):
                found[f"admin {kind}" if "admin" in template.parts[-4:] else kind] = template.name
    for script in ROOT.glob("*/static/**/*.js"):
        if script.name in _SEND_A_PRESS_AGAIN:
            continue
        if re.search(r"method: ?.POST|htmx\.ajax\(.POST", script.read_text("utf-8"), re.IGNORECASE):
            found[script.name] = script.name
    return found
