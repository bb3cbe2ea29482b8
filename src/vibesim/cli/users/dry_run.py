"""Showing what would leave the machine."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

from vibesim.cli.console import say
from vibesim.core.text import count


def show_requests(requests: Sequence[dict[str, Any]]) -> None:
    """The requests as JSONL on standard output, and their totals on standard error."""
    calls: Counter[str] = Counter()
    characters: Counter[str] = Counter()
    for request in requests:
        print(json.dumps(request))
        to = f"{request['model']} ({request['seat']})"
        calls[to] += "messages" in request
        characters[to] += sum(len(message["content"]) for message in request.get("messages", ()))
    for to, n in calls.items():
        say(f"{to} would get {count(n, 'request')} of {characters[to]:,} characters, plus retries.")
    say("Nothing was sent or written." if requests else "With no --model, nothing is ever sent.")
