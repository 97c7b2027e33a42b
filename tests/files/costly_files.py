"""Workbooks as a spreadsheet writes them, and small ones that take gigabytes to read."""

import io
import zipfile
from pathlib import Path

EXAMPLES = Path(__file__).parent / "examples"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def packed(parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return content.getvalue()


def xlsx_of(rows, texts=()):
    """From the XML of its rows, and the texts that they share."""
    return packed(
        {
            "_rels/.rels": f'<Relationships><Relationship Id="a" Type="{RELATIONS}/officeDocument" '
            'Target="xl/workbook.xml"/></Relationships>',
            "xl/workbook.xml": f'<workbook xmlns:r="{RELATIONS}"><sheets>'
            '<sheet name="List" sheetId="1" r:id="a"/></sheets></workbook>',
            "xl/_rels/workbook.xml.rels": '<Relationships><Relationship Id="a" '
            f'Type="{RELATIONS}/worksheet" Target="worksheets/sheet1.xml"/></Relationships>',
            "xl/sharedStrings.xml": f"<sst>{''.join(f'<si><t>{t}</t></si>' for t in texts)}</sst>",
            "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
        }
    )


def xlsx(table):
    texts, rows = {}, []
    for number, row in enumerate(table, 1):
        cells = (
            f'<c r="{letter}{number}" t="s"><v>{texts.setdefault(text, len(texts))}</v></c>'
            for letter, text in zip("ABCDEFGHIJKLMNOP", row, strict=False)
        )
        rows.append(f'<row r="{number}">{"".join(cells)}</row>')
    return xlsx_of("".join(rows), texts)


def ods_of(rows):
    return packed(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<office:document-content><table:table table:name="List">{rows}'
            "</table:table></office:document-content>",
        }
    )


def ods_row(texts, rows=1, columns=1):
    cells = "".join(
        f'<table:table-cell table:number-columns-repeated="{columns}" office:value-type="string">'
        f"<text:p>{text}</text:p></table:table-cell>"
        for text in texts
    )
    return f'<table:table-row table:number-rows-repeated="{rows}">{cells}</table:table-row>'


def ods(table):
    return ods_of("".join(map(ods_row, table)))


WORKBOOKS = {
    "XLSX, one long text in every cell": lambda: xlsx([["x" * 32_000] * 8] * 5_000),
    "XLSX, one far cell": lambda: xlsx_of(
        '<row r="1"><c r="A1"><v>1</v></c></row><row r="900000"><c r="CV900000"><v>1</v></c></row>'
    ),
    "XLS, one far cell": (EXAMPLES / "one_far_cell.xls").read_bytes,
    "ODS, one far cell": (EXAMPLES / "stray_cell.ods").read_bytes,
    "ODS, one long text repeated": lambda: ods_of(ods_row(["x" * 32_000], 5_000, 100)),
}
