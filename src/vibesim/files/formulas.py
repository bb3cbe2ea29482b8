"""Text in a CSV cell that a spreadsheet would run, and the mark that keeps it text."""

import re

FORMULA = "(\\s*[=+\\-@\uff1d\uff0b\uff0d\uff20]|[\t\r])"
"""A spreadsheet runs a cell that starts like this, even in quotes."""
_GUARD = re.compile(f"^'(?={FORMULA})")


def unguarded(cell: str) -> str:
    """The text of a cell, without the apostrophe that an export put before it."""
    return _GUARD.sub("", cell)
