"""Keeping the values of passed variables out of all that is stored."""

import re
from collections.abc import Mapping
from hashlib import sha256

from vibesim.core.round import Files

# A shorter value, such as "1" or "true", is no key, and would match all over the agent's files.
_SHORTEST = 8
_WORDS = re.compile(r"[A-Za-z][a-z_-]{,18}|[A-Z_-]{,19}")


def without_words(passed: Mapping[str, str]) -> dict[str, str]:
    """A value such as "anything" or "localhost" may well be part of a right answer."""
    return {name: value for name, value in passed.items() if not _WORDS.fullmatch(value)}


class Keys:
    """A stand-in has its value's length, so that a database that held the value stays whole."""

    def __init__(self, passed: Mapping[str, str]) -> None:
        longest_first = sorted(passed.items(), key=lambda item: -len(item[1]))
        self._pairs = [
            (value.encode(), _stand_in(name, len(value.encode())))
            for name, value in longest_first
            if len(value) >= _SHORTEST
        ]

    def hide_text(self, text: str) -> str:
        return _swap(text.encode(errors="replace"), self._pairs).decode()

    def hide(self, files: Files) -> Files:
        return {
            self.hide_text(name): file.but(data=_swap(file.data, self._pairs))
            for name, file in files.items()
        }

    def restore(self, files: Files) -> Files:
        """An agent that saved its key in its home finds it there again."""
        back = [(stand_in, value) for value, stand_in in self._pairs]
        return {name: file.but(data=_swap(file.data, back)) for name, file in files.items()}


def _stand_in(name: str, length: int) -> bytes:
    tag = sha256(f"{name} {length}".encode()).hexdigest()[:4]
    return f"KEY-{tag}".ljust(length, "x").encode()


def _swap(data: bytes, pairs: list[tuple[bytes, bytes]]) -> bytes:
    for old, new in pairs:
        data = data.replace(old, new)
    return data
