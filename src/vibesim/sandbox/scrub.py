"""Taking out of a program's words what differs from one run or machine to the next."""

import re

_ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]+")
_MOCK = re.compile(r" id='\d+'")
_TEMPORARY = re.compile(r"(?<=/tmp)[a-z0-9_]{8}\b")
_LIBRARY = re.compile(
    r"(?<![\w.])(?:\.\.)?/[^\s'\"]*/lib(?:64)?/python3\.\d+/(?:(?:site|dist)-packages/)?"
)


def scrub(text: str, scratch: str) -> str:
    """The text with no address, no temporary name, and no path of this machine's."""
    if scratch != "/tmp":
        text = text.replace(scratch, "/tmp")
    text = _TEMPORARY.sub("...", _LIBRARY.sub("", text))
    return _MOCK.sub("", _ADDRESS.sub("0x...", text))
