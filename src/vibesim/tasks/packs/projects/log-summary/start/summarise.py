"""Summarise a server's log."""

import sys
from pathlib import Path

from entries import parse

if __name__ == "__main__":
    entries = [parse(line) for line in Path(sys.argv[1]).read_text().splitlines()]
    print(f"requests: {len(entries)}")
