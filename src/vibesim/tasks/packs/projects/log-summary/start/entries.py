"""The lines of a log."""

from typing import NamedTuple


class Entry(NamedTuple):
    time: str
    path: str
    status: int
    milliseconds: int


def parse(line):
    time, _, path, status, duration = line.split()
    return Entry(time, path, int(status), int(duration[:-2]))
