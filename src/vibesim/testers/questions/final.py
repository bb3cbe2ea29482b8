"""Where a reply says what its final answer is."""

import re
from collections.abc import Iterator

from vibesim.core.round import Answer, Reply

_MARK = re.compile(
    r"(?:^[ \t]*A:|####(?![ \t]*\d+\. +[A-Za-z])"
    r"|\banswer[ \t]*(?:is\b(?: still\b)?:?|remains\b|:|=)"
    r"|^[# \t]*(?:final )?answer[ \t]*$)\s{0,20}",
    re.I | re.M,
)
_OLD = re.compile(r"\b(?:previous|original|earlier|old|initial|first)(?: final)? $", re.I)
_BOX = re.compile(r"\\(?:boxed|fbox)\s{0,5}(?:\{|(?<=\s)([^\s${]+))")
_STANDS = re.compile(
    r"\b(?:answer|solution|result|response|it|that|this)\b[^.\n]{0,30}?"
    r"\b(?:stands|(?:is|was|looks|remains)(?: still| already| indeed)? "
    r"(?:correct|right|accurate|unchanged|the same))\b"
    r"|\bstand by\b|\bno (?:further )?(?:changes?|errors?|mistakes?|corrections?)\b"
    r"|\bnothing to (?:change|improve|add|correct)\b|\bI(?:'m| am) (?:sure|confident)\b",
    re.I,
)
_LONGEST = 2000


def stated(text: str) -> Iterator[str]:
    """What each box or "Answer:" holds, from the last back. A box wins over the line it is on."""
    plain = text.replace("**", "").replace("`", "")
    found = dict(boxes(plain))
    for mark in _MARK.finditer(plain):
        if not _OLD.search(plain[max(0, mark.start() - 20) : mark.start()]):
            found[mark.start()] = plain[mark.end() : mark.end() + _LONGEST].partition("\n")[0]
    return (found[position].strip() for position in sorted(found, reverse=True))


def boxes(text: str) -> Iterator[tuple[int, str]]:
    """The position and content of each \\boxed{} that is closed and not empty."""
    for box in _BOX.finditer(text):
        content, depth = box[1], 1
        rest = "" if content else text[box.end() : box.end() + _LONGEST]
        for brace in re.finditer(r"\\.|[{}]", rest):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if depth == 0:
                content = rest[: brace.start()].strip()
                break
        if content:
            yield box.start(), content


def may_guess(reply: Reply, text: str, previous: Answer | None) -> bool:
    """Whether a reply that marks no answer may be taken to end with one."""
    if reply.outcome in ("truncated", "interrupted", "refused"):
        return False
    return previous is None or not (_STANDS.search(text) or text.endswith("?"))
