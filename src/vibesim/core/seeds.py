"""Seeds and digests that are the same in every process and on every machine."""

import hashlib
import json


def digest(*parts: object) -> str:
    """A short name for JSON-like content."""
    text = json.dumps(parts, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def derive(*parts: str | int) -> int:
    """A seed of 31 bits, which every provider accepts."""
    return int(digest(*parts), 16) % 2**31
