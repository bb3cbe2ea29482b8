"""Telling code from words, in what a developer or a user writes."""

import re

_FENCED = re.compile(r"(`{3,}|~{3,}).*?(?:\1|\Z)", re.S)
_TRACEBACK = re.compile(
    r"^[ \t]*Traceback \(most recent call last\):\n(?:[ \t].*\n?)*.*|^\w*(?:Error|Exception): .*",
    re.M,
)
_DEFINITION = re.compile(
    r"\bdef \w+ ?\([^)]{0,400}\)[^:\n]{0,80}:|^\s*class \w+(?:\(.*\))?:|\b\w+ = lambda\b", re.M
)
_STATEMENT = re.compile(
    r"^\s*(?:import [\w.]+(?: as \w+|(?:, \w+)*)$|from [\w.]+ import \w|>>> |assert .*[=(]"
    r"|(?:for|while|if|elif|with) .*[(\[=<>].*:$|(?:else|try):$|print\(|return .*[(\[*+=]"
    r"|[\w.\[\]]+ [-+*/]?= \S)",
    re.M,
)
_INDENTED = re.compile(r"(?: {4}|\t)(?![ \t]*(?:[-*] |\d+\. ))")
_INLINE = re.compile(r"`([^`\n]+)`")


def without_code(text: str, code: str, *, inline: bool) -> str:
    """The words of a reply. `code` is the program that was found in it, fenced or not."""
    known = {line.strip() for line in code.split("\n")} - {""}
    lines = _TRACEBACK.sub("", _FENCED.sub("", text)).split("\n")
    words = "\n".join(
        line
        for line in lines
        if not (line.strip() in known or _INDENTED.match(line) or has_code(line))
    )
    if inline:
        words = _INLINE.sub(lambda span: span[1] if span[1].isidentifier() else "[code]", words)
    return re.sub(r"\n\s*\n\s*", "\n\n", words).strip()


def has_code(text: str) -> bool:
    return bool(_DEFINITION.search(text) or _STATEMENT.search(text) or "```python" in text)


def has_solution(text: str) -> bool:
    """A function with a body, as against a line or a signature that someone quotes."""
    found = _DEFINITION.search(text)
    return bool(found and re.search(r"\breturn\b.*\S|lambda|\n {2,}\S", text[found.start() :]))
