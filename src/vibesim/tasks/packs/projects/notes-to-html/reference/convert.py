"""Turn notes into HTML."""

import re
import sys
from itertools import groupby
from pathlib import Path

from inline import inline

MARKS = {"heading": r"#{1,3} ", "ul": r"- ", "ol": r"\d+\. ", "gap": r"\s*$"}


def kind(line):
    return next((name for name, mark in MARKS.items() if re.match(mark, line)), "p")


def blocks(lines):
    for name, group in groupby(lines, kind):
        if name == "heading":
            for marks, text in (line.split(" ", 1) for line in group):
                yield f"<h{len(marks)}>{inline(text)}</h{len(marks)}>"
        elif name == "p":
            yield f"<p>{inline(' '.join(group))}</p>"
        elif name != "gap":
            items = "".join(f"<li>{inline(line.split(' ', 1)[1])}</li>" for line in group)
            yield f"<{name}>{items}</{name}>"


if __name__ == "__main__":
    for block in blocks(Path(sys.argv[1]).read_text().splitlines()):
        print(block)
