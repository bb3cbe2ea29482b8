"""Summarise a server's log."""

import argparse
from collections import Counter, defaultdict
from datetime import datetime
from pathlib import Path
from statistics import median

from entries import parse


def ranked(values):
    return sorted(values.items(), key=lambda item: (-item[1], item[0]))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("file", type=Path)
    parser.add_argument("--since", type=datetime.fromisoformat, default=datetime.min)
    parser.add_argument("--slow", action="store_true")
    asked = parser.parse_args()
    if not asked.file.is_file():
        parser.error(f"{asked.file} is missing")
    lines = asked.file.read_text(errors="replace").splitlines()
    parsed = [parse(line) for line in lines if line.strip()]
    entries = [entry for entry in parsed if entry and entry.time >= asked.since]
    if asked.slow:
        times = defaultdict(list)
        for entry in entries:
            times[entry.path].append(entry.milliseconds)
        for path, middle in ranked({path: median(each) for path, each in times.items()}):
            print(f"{path} {middle:.1f}ms")
        return
    print(f"requests: {len(entries)}")
    print(f"failed: {sum(entry.status >= 500 for entry in entries)}")
    print(f"skipped: {parsed.count(None)}")
    for path, requests in ranked(Counter(entry.path for entry in entries))[:3]:
        print(f"top: {path} {requests}")


if __name__ == "__main__":
    main()
