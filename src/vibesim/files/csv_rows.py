"""Rows in a table of text, as spreadsheets save one."""

import csv
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from vibesim.core.errors import InputError
from vibesim.core.text import clip, count
from vibesim.files.row import Row, fold
from vibesim.files.text import MOST_CHARACTERS

DELIMITERS = ",;\t|"
HEADER_WITHIN = 50
"""Lines from the first that is not blank."""


def csv_rows(lines: Iterable[tuple[int, str]], path: Path, known: Collection[str]) -> Iterator[Row]:
    """`known` holds the folded names of a row's fields."""
    lines = iter(lines)
    start = list(islice(lines, HEADER_WITHIN))
    index, delimiter = _find_header(start, path, known)
    records = _records(chain(start[index:], lines), path, delimiter, start[index][0])
    number, header = next(records)
    names = [name.strip() for name in header]
    _check_names(names, f"{path}:{number}")
    width = max(column for column, name in enumerate(names) if name) + 1
    for number, cells in records:
        # Files that were joined end to end repeat the header.
        if cells == header or not any(cell.strip() for cell in cells):
            continue
        if len(cells) < width or any(cell.strip() for cell in cells[max(width, len(names)) :]):
            raise InputError(
                f"{path}:{number}: {count(len(cells), 'cell')} under a header of {width}. Give "
                "each column a cell, and put quotes around text that holds a line break "
                f"or {delimiter!r}."
            )
        values = {name: cell for name, cell in zip(names, cells, strict=False) if name}
        yield Row(values, f"{path}:{number}", delimiter=delimiter)


def _find_header(
    start: list[tuple[int, str]], path: Path, known: Collection[str]
) -> tuple[int, str]:
    """The first line that names two known fields, or else one, and its delimiter."""
    best, found = 0, None
    for index, (_, line) in enumerate(start):
        for delimiter in DELIMITERS:
            names = set(map(fold, next(csv.reader([line[:100_000]], delimiter=delimiter), [])))
            score = len(names.intersection(known) if known else names - {""})
            if score > best:
                best, found = score, (index, delimiter)
        if best >= (2 if known else 1):
            break
    if found is None:
        number, line = start[0]
        raise InputError(
            f'{path}:{number}: "{clip(line.strip(), 60)}" is neither JSON nor a header that '
            "names a known field. Save the rows as JSONL, or as CSV under their fields' names."
        )
    return found


def _records(
    lines: Iterable[tuple[int, str]], path: Path, delimiter: str, first: int
) -> Iterator[tuple[int, list[str]]]:
    """Each record, with the line on which it starts."""
    csv.field_size_limit(max(csv.field_size_limit(), MOST_CHARACTERS))
    reader = csv.reader((line for _, line in lines), delimiter=delimiter, strict=True)
    number = first
    try:
        for cells in reader:
            yield number, cells
            number = first + reader.line_num
    except csv.Error as error:
        raise InputError(
            f"{path}:{number}: a quoted cell does not end where it should ({error}). "
            'Close the quote, and double each quote inside the cell ("").'
        ) from error


def _check_names(names: list[str], place: str) -> None:
    seen = set()
    for name in filter(None, names):
        if fold(name) in seen:
            raise InputError(f'{place}: two columns are called "{name}". Rename or remove one.')
        seen.add(fold(name))
    if not seen:
        raise InputError(f"{place}: the header names no column. Add the fields' names.")
