"""Reads [gold, answer, seconds] a line, and writes whether the two are equal."""

import json
import logging
import resource
import signal
import sys
from contextlib import suppress

from math_verify import LatexExtractionConfig, parse, verify

_MEMORY = 4 * 2**30


def equal(gold: str, given: str) -> bool:
    # LaTeX only: Math-Verify reads plain expressions with Python's eval.
    expected, found = (
        parse(f"${text}$", [LatexExtractionConfig(boxed_match_priority=0)], parsing_timeout=None)
        for text in (gold, given)
    )
    return bool(verify(expected, found, timeout_seconds=None))


def serve() -> None:
    logging.disable()
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
    # The first comparison loads the grammar, which no answer should be charged for.
    equal(r"\boxed{\frac{x}{2}}", r"\boxed{\sqrt{2}}")
    for line in sys.stdin:
        gold, given, seconds = json.loads(line)
        # CPU time, so that a busy machine changes no verdict. With no handler, it ends the process.
        signal.setitimer(signal.ITIMER_PROF, seconds)
        result = equal(gold, given)
        signal.setitimer(signal.ITIMER_PROF, 0)
        print(json.dumps(result), flush=True)


if __name__ == "__main__":
    serve()
