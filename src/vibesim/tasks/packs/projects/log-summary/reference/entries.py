"""The lines of a log."""

import re
from datetime import datetime
from typing import NamedTuple

LINE = re.compile(r"(\S+) [A-Z]+ (/[^\s?]*)\S* (\d{3}) (\d+)ms")


class Entry(NamedTuple):
    time: datetime
    path: str
    status: int
    milliseconds: int


def parse(line):
    if not (found := LINE.fullmatch(line.strip())):
        return None
    try:
        return Entry(datetime.fromisoformat(found[1]), found[2], int(found[3]), int(found[4]))
    except ValueError:
        return None
