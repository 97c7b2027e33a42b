"""PDF documents on one page style. Everything printed is plain text, never markup."""

from tournaments.printing.blocks import Blocks, Column, Row
from tournaments.printing.document import Document, Letterhead, Printed, Receipt

__all__ = ["Blocks", "Column", "Document", "Letterhead", "Printed", "Receipt", "Row"]
