"""Showing what would leave the machine."""

import json
from collections import Counter
from typing import Any

from vibesim.cli.console import say
from vibesim.core.text import count


class Unsent:
    """Prints requests as JSONL on standard output, and their totals on standard error."""

    def __init__(self) -> None:
        self._calls: Counter[str] = Counter()
        self._characters: Counter[str] = Counter()

    def show(self, request: dict[str, Any]) -> None:
        print(json.dumps(request))
        to = f"{request['model']} ({request['seat']})"
        self._calls[to] += "messages" in request
        self._characters[to] += sum(len(each["content"]) for each in request.get("messages", ()))

    def sum_up(self) -> None:
        for to, calls in self._calls.items():
            size = count(self._characters[to], "character")
            say(f"{to} would get {count(calls, 'request')}, {size} in all, and any retries.")
        say("Nothing was sent or written." if self._calls else "With no --model, nothing is sent.")
