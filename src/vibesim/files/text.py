"""Text files, however they were saved: any Unicode encoding, any line ending, compressed or not."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO, cast

from vibesim.core.errors import InputError, suggest

MOST_CHARACTERS = 256_000_000
"""In one line, or in a file that is read whole. A LiveCodeBench row holds all of its tests."""

_GZIP = b"\x1f\x8b"
_ZSTD = b"\x28\xb5\x2f\xfd"
# UTF-32's mark begins with UTF-16's, so it is tried first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_NOT_TEXT = {
    b"PK\x03\x04": "a zip archive or an Excel workbook. Unpack it, or save it as CSV UTF-8",
    b"\xd0\xcf\x11\xe0": "an Office file. Save it as CSV UTF-8",
    b"\xfd7zXZ\x00": "compressed with xz. Unpack it, or use gzip or zstd",
    b"BZh91AY": "compressed with bzip2. Unpack it, or use gzip or zstd",
    b"{\\rtf": "rich text. Save it as plain text",
    b"version https://git-lfs": 'a Git LFS pointer, not the data. Run "git lfs pull"',
}
_UNDECODED = re.compile("[\udc80-\udcff]")


@contextmanager
def open_text(path: Path, *, errors: str = "strict") -> Iterator[TextIO]:
    """A stream whose lines end in "\\n". A fault met while reading it becomes an InputError."""
    with open_bytes(path) as stream:
        encoding = _encoding(path, stream.peek(64)[:64])
        try:
            with io.TextIOWrapper(stream, encoding, errors) as text:
                yield text
        except UnicodeDecodeError as error:
            raise _not_unicode(path, encoding) from error


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader]:
    """A file's bytes, unpacked. Compression is told from the content, not from the name."""
    with ExitStack() as stack:
        stream = stack.enter_context(_open(path))
        damage: tuple[type[Exception], ...] = ()
        unpacked: Any = None
        if stream.peek(4).startswith(_GZIP):
            unpacked, damage = gzip.GzipFile(fileobj=stream), (gzip.BadGzipFile, zlib.error)
        elif stream.peek(4).startswith(_ZSTD):
            from vibesim.files.zstd import ZstdError, ZstdReader

            unpacked, damage = ZstdReader(stream), (ZstdError,)
        if unpacked is not None:
            stream, damage = stack.enter_context(io.BufferedReader(unpacked)), (*damage, EOFError)
        try:
            yield stream
        except damage as error:
            raise InputError(
                f"{path}: the compressed file is damaged or cut short. Copy or download it again."
            ) from error


def read_text(path: Path, most: int = MOST_CHARACTERS) -> str:
    with open_text(path) as stream:
        return read_rest(stream, path, most)


def read_rest(stream: TextIO, path: Path, most: int = MOST_CHARACTERS) -> str:
    pieces, size = [], 0
    while piece := stream.read(1 << 20):
        pieces.append(piece)
        if (size := size + len(piece)) > most:
            raise InputError(f"{path}: over the limit of {most:,} characters. Split the file.")
    return "".join(pieces)


def numbered_lines(stream: TextIO, path: Path) -> Iterator[tuple[int, str]]:
    """Each line, with its number from 1."""
    for number, line in enumerate(iter(lambda: stream.readline(MOST_CHARACTERS + 1), ""), 1):
        if len(line) > MOST_CHARACTERS:
            raise InputError(
                f"{path}:{number}: the line is over the limit of {MOST_CHARACTERS:,} characters. "
                "Write one row a line."
            )
        # Files that were joined end to end keep each one's byte-order mark.
        yield number, line.removeprefix("\ufeff")


def _open(path: Path) -> io.BufferedReader:
    try:
        return cast(io.BufferedReader, cast(Any, path.open("rb")))
    except FileNotFoundError as error:
        raise InputError(f"{path}: no such file. {_near(path)}") from error
    except IsADirectoryError as error:
        raise InputError(f"{path}: this is a folder. Name a file in it.") from error
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"{path}: {cause}. Check the path.") from error


def _near(path: Path) -> str:
    try:
        hint = suggest(path.name, (other.name for other in path.parent.iterdir()))
    except OSError:
        hint = ""
    return hint if hint.endswith("?") else "Check the path."


def _encoding(path: Path, start: bytes) -> str:
    for magic, what in _NOT_TEXT.items():
        if start.startswith(magic):
            raise InputError(f"{path}: this is {what}.")
    return wide_encoding(start) or "utf-8-sig"


def wide_encoding(start: bytes) -> str | None:
    """The kind of UTF-16 or UTF-32 that these first bytes are in, if any."""
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows as a zero beside each ASCII character.
    if re.match(rb"([^\0]\0){2}", start):
        return "utf-16-le"
    if re.match(rb"(\0[^\0]){2}", start):
        return "utf-16-be"
    return None


def _not_unicode(path: Path, encoding: str) -> InputError:
    """The decoder works in blocks, so the line is found on a second pass. A pipe has none."""
    if encoding != "utf-8-sig":
        return InputError(f"{path}: the UTF-16 or UTF-32 text is damaged. Save it again as UTF-8.")
    fix = "Its encoding cannot be told for sure: save the file as UTF-8."
    if path.is_file():
        with open_text(path, errors="surrogateescape") as stream:
            for number, line in numbered_lines(stream, path):
                if found := _UNDECODED.search(line):
                    byte = ord(found[0]) - 0xDC00
                    return InputError(f"{path}:{number}: byte 0x{byte:02X} is not UTF-8. {fix}")
    return InputError(f"{path}: the text is not UTF-8. {fix}")
