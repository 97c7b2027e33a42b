"""Every message that is marked for translation. Run it to bring a language's file up to date:

python -m tests.languages.messages it
"""

import ast
import re
import sys
from pathlib import Path

from babel.messages import Catalog, pofile

from tournaments.rules.words import CATALOGUES

ROOT = Path(__file__).resolve().parents[2]
TAG = re.compile(r"""\{% tr(_count)? (["'])(.*?)\2(?: "(.*?)")?""")


def marked():
    catalogue = Catalog()
    for file in sorted([*ROOT.glob("tournaments/**/*.py"), *ROOT.glob("icm/**/*.py")]):
        # Not Babel's extractor, which passes over a call inside an f-string.
        for call in ast.walk(ast.parse(file.read_text("utf-8"))):
            name = getattr(call.func, "id", "") if isinstance(call, ast.Call) else ""
            if name in {"tr", "later", "tr_count", "tr_as"}:
                texts = [one.value for one in call.args[:2] if isinstance(one, ast.Constant)]
                if name == "tr_as":
                    catalogue.add(texts[1], context=texts[0])
                elif texts:
                    catalogue.add(tuple(texts) if name == "tr_count" else texts[0])
    for file in sorted(ROOT.glob("templates/**/*.html")):
        for counted, _, one, many in TAG.findall(file.read_text("utf-8")):
            catalogue.add((one, many) if counted else one)
    return catalogue


def read(language):
    with (CATALOGUES / f"{language}.po").open("rb") as file:
        return pofile.read_po(file)


def write(language, catalogue):
    with (CATALOGUES / f"{language}.po").open("wb") as file:
        pofile.write_po(file, catalogue, width=0, ignore_obsolete=True)


if __name__ == "__main__":
    name = sys.argv[1]
    known = (CATALOGUES / f"{name}.po").exists()
    found = (
        read(name)
        if known
        else Catalog(name, project="Final Table", header_comment="", fuzzy=False)
    )
    found.update(marked(), no_fuzzy_matching=True, update_creation_date=False)
    write(name, found)
