"""An exception as a person would be shown it, with the program's own frames and none of ours."""

from __future__ import annotations

import linecache
from collections import deque
from typing import Any

ANSWER, TEST = "solution.py", "test.py"
_MOST_FRAMES = 6


def compiled(source: Any, name: str, mode: str = "exec") -> Any:
    if isinstance(source, str):
        remember(source, name)
    return compile(source, name, mode, dont_inherit=True)


def remember(source: str, name: str) -> None:
    linecache.cache[name] = (len(source), None, [f"{line}\n" for line in source.split("\n")], name)


def describe(error: BaseException, with_traceback: bool) -> dict[str, str]:
    try:
        message = str(error.msg if isinstance(error, SyntaxError) else error)[:1000]
    except Exception:
        message = ""
    if isinstance(error, SystemExit):
        message = "the program exited before it gave a result"
    last = f"{type(error).__name__}: {message}" if message else type(error).__name__
    found = {"error": last}
    if isinstance(error, ModuleNotFoundError) and error.name:
        found["missing"] = str(error.name).partition(".")[0]
    if with_traceback and (frames := _frames(error)):
        found["traceback"] = "\n".join(["Traceback (most recent call last):", *frames, last])
    return found


def _frames(error: BaseException) -> list[str]:
    places: deque[tuple[str, int, str]] = deque(maxlen=_MOST_FRAMES)
    step = error.__traceback__
    while step is not None:
        code = step.tb_frame.f_code
        place = (code.co_filename, step.tb_lineno, f", in {code.co_name}")
        if code.co_filename in (ANSWER, TEST) and place not in places:
            places.append(place)
        step = step.tb_next
    if isinstance(error, SyntaxError) and error.filename == ANSWER:
        places.append((ANSWER, error.lineno or 1, ""))
    # A line's number in a test file would tell how much hidden code stands above it.
    return [
        f'  File "{name}"{f", line {line}" if name == ANSWER else ""}{where}\n'
        f"    {linecache.getline(name, line or 0).strip()[:200]}"
        for name, line, where in places
    ]
