"""Rows in JSON: one a line, in an array, or in an object of objects."""

import json
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from vibesim.core.errors import InputError
from vibesim.files.json_text import BadJson, decode, skip_space
from vibesim.files.row import Row, fold
from vibesim.files.text import MOST_CHARACTERS

Lines = Iterable[tuple[int, str]]


def json_rows(lines: Lines, path: Path, known: Collection[str]) -> Iterator[Row]:
    """`known` holds the folded names of a row's fields."""
    filled = ((number, line) for number, line in lines if not line.isspace())
    start = [line for _, line in zip(range(2), filled, strict=False)]
    filled_again = chain(start, filled)
    if len(start) == 2 and start[0][1].lstrip()[0] == "{" and _one_a_line(start):
        for number, line in filled_again:
            if not line.lstrip().startswith(("#", "//")):
                yield from _Text(line.rstrip("\n"), path, number).rows()
    else:
        yield from _Text(_joined(filled_again, path), path, 1).rows(unwrap_unless=known)


def _one_a_line(start: list[tuple[int, str]]) -> bool:
    """Either line will do, so that a fault in the first is reported on the first."""
    first, second = (line.rstrip() for _, line in start)
    if second.startswith("{") and not first.endswith(("[", ",", ":")):
        return True
    try:
        return isinstance(json.loads(first), dict)
    except (ValueError, RecursionError):
        return False


def _joined(lines: Lines, path: Path) -> str:
    pieces, size, last = [], 0, 0
    for number, line in lines:
        pieces.append("\n" * (number - last - 1) + line)
        last = number
        if (size := size + len(line)) > MOST_CHARACTERS:
            raise InputError(
                f"{path}: one JSON document may have {MOST_CHARACTERS:,} characters. "
                "Save it as JSONL, one row a line, which has no such limit."
            )
    return "".join(pieces)


class _Text:
    """JSON values side by side, read one row at a time so that each row knows its line."""

    def __init__(self, text: str, path: Path, line: int) -> None:
        self._text = text
        self._path = path
        self._line = line
        self._counted = 0
        self._at = skip_space(text, 0)

    def rows(self, unwrap_unless: Collection[str] | None = None) -> Iterator[Row]:
        while self._at < len(self._text):
            start = self._at
            if self._take("["):
                yield from self._members("]")
                continue
            row = self._row()
            if unwrap_unless is not None and self._at == len(self._text):
                inner = _wrapped(row.values, unwrap_unless)
                if inner:
                    self._at = start
                    yield from self._unwrap(inner)
                    return
            unwrap_unless = None
            self._take(",")
            yield row

    def _unwrap(self, inner: type) -> Iterator[Row]:
        self._take("{")
        if inner is dict:
            yield from self._members("}")
        else:
            self._key()
            self._take("[")
            yield from self._members("]")

    def _members(self, closer: str) -> Iterator[Row]:
        number, last_line = 0, self._line_at(self._at - 1)
        while not self._take(closer):
            number += 1
            key = self._key() if closer == "}" else None
            line = self._line_at(self._at)
            # Where rows share a line, the line alone does not find one.
            yield self._row(key, f" (row {number})" if line == last_line and number > 1 else "")
            last_line = line
            if not self._take(",") and not self._text.startswith(closer, self._at):
                raise InputError(
                    f'{self._place(self._at)}: a "," or a "{closer}" is missing. '
                    "Add it, and check that the file is not cut short."
                )

    def _key(self) -> str:
        key = str(self._value())
        self._take(":")
        return key

    def _row(self, key: str | None = None, suffix: str = "") -> Row:
        place = self._place(self._at) + suffix
        value = self._value()
        if not isinstance(value, dict):
            raise InputError(f'{place}: this is not a row. Write each as {{"field": value, ...}}.')
        return Row(value, place, key)

    def _value(self) -> Any:
        try:
            value, self._at = decode(self._text, self._at)
        except BadJson as error:
            raise InputError(f"{self._place(error.position)}: {error}") from error
        return value

    def _take(self, mark: str) -> bool:
        if found := self._text.startswith(mark, self._at):
            self._at = skip_space(self._text, self._at + 1)
        return found

    def _line_at(self, position: int) -> int:
        position = max(self._counted, min(position, len(self._text) - 1))
        self._line += self._text.count("\n", self._counted, position)
        self._counted = position
        return self._line

    def _place(self, position: int) -> str:
        return f"{self._path}:{self._line_at(position)}"


def _wrapped(only: dict[str, Any], known: Collection[str]) -> type | None:
    """How a file's only object holds rows: by name (dict), in one list, or not at all."""
    if only and all(isinstance(value, dict) for value in only.values()):
        return dict
    if known and len(only) == 1:
        [(name, value)] = only.items()
        if isinstance(value, list) and fold(name) not in known:
            return list
    return None
