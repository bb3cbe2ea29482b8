"""Standard output and standard error that are closed, full, or no longer read."""

import io
import os
import sys
from typing import Any, TextIO

from vibesim.core.errors import Fault


class _Words(io.FileIO):
    """What nobody can read is dropped, so that it costs no run and changes no exit status."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data) or len(data)
        except OSError:
            return len(data)


class _Data(io.FileIO):
    """It fails once, so that Python has nothing more to complain of when it flushes at exit."""

    _failed = False

    def write(self, data: Any) -> int:
        try:
            return len(data) if self._failed else super().write(data)
        except OSError as error:
            self._failed = True
            if isinstance(error, BrokenPipeError):
                raise
            raise Fault(
                "storage", f"standard output: cannot write: {error.strerror}. Send it elsewhere."
            ) from error


def steady_streams() -> None:
    # A closed descriptor would go to the next file that is opened, such as the run's own.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    if sys.stdin is None:
        sys.stdin = open(0, closefd=False)  # noqa: SIM115
    if sys.stdout is sys.__stdout__:
        sys.stdout = _as_text(_Data(1, "w", closefd=False), sys.stdout)
    if sys.stderr is sys.__stderr__:
        sys.stderr = _as_text(_Words(2, "w", closefd=False), sys.stderr)


def _as_text(raw: io.FileIO, old: TextIO | None) -> TextIO:
    encoding = old.encoding if old else "utf-8"
    return io.TextIOWrapper(
        io.BufferedWriter(raw), encoding, "backslashreplace", line_buffering=True
    )
