"""Words for the person at the terminal. They go to standard error; data goes to standard output."""

import logging
import sys

from vibesim.core.text import printable


def say(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


class WarningHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        say(prefix + record.getMessage())
