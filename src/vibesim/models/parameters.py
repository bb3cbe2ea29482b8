"""Learning which parameters a model rejects, from its errors."""

import logging
import re
from collections.abc import Iterator
from typing import Any

from vibesim.core.model import ModelSettings, Request
from vibesim.core.seeds import digest

log = logging.getLogger(__name__)

_MENTIONS = {
    "max_tokens": r"\bmax_tokens\b",
    "max_completion_tokens": r"\bmax_completion_tokens\b",
    "top_p": r"\btop_?p\b",
    "temperature": r"\btemperature\b",
    "reasoning_effort": r"effort|\breasoning\b|\bthinking\b",
    "seed": r"\bseed\b",
    "json_schema": r"response_?format|schema|structured.output|output(_config)?.format|grammar",
    "cache_control": r"cache_control",
}
# Set by vibesim, not by the study, so there is nothing for the person to fix.
_OURS = ("json_schema", "seed", "cache_control")
_UNSUPPORTED = re.compile(
    r"unsupported|not support|n't support|no longer|deprecated|unrecognized|unknown|unexpected"
    r"|not (permitted|allowed)|extra_forbidden|cannot both|only the default|only be set to",
    re.I,
)
_CHOICES = re.compile(r"(supported|valid|allowed) (values|levels)|must be one of", re.I)
_TOKEN_LIMITS = {"max_tokens", "max_completion_tokens"}
_INSTEAD = {
    "json_schema": "its replies are read as plain text",
    "seed": "its replies cannot be repeated by seed",
    "cache_control": "prompts are not cached",
    "max_tokens": "replies have no limit but the server's",
}


class Parameters:
    """What one seat's model has rejected so far."""

    def __init__(self, settings: ModelSettings, warned: set[str]) -> None:
        self._settings = settings
        self._warned = warned
        self._rejected: frozenset[str] = frozenset()
        # A server may take one schema and refuse another.
        self._schemas: set[str] = set()
        self._taken: set[str] = set()

    def rejected(self, request: Request) -> frozenset[str]:
        if self._schemas and digest(request.json_schema) in self._schemas:
            return self._rejected | {"json_schema"}
        return self._rejected

    def suspects(self, message: str) -> Iterator[str]:
        """The parameters to try without, likeliest first. A value out of range is not dropped."""
        found = {name: re.search(words, message, re.I) for name, words in _MENTIONS.items()}
        named = sorted((match.start(), name) for name, match in found.items() if match)
        # Where other values would do, the study must choose one: arms may differ by just this.
        choice = _CHOICES.search(message) or self._names_the_effort(message)
        unsupported = _UNSUPPORTED.search(message) and not choice
        yield from (name for _, name in named if unsupported or name in _OURS)
        if not named and not self.blamed(message, self._settings.options):
            yield "json_schema"  # many servers refuse one without saying so

    def blamed(self, message: str, body: dict[str, Any]) -> str | None:
        """The setting of the study that an error names, if any."""
        for name in self._settings.options:
            if re.search(rf"\b{re.escape(name)}\b", message):
                return f"options.{name}"
        for name, words in _MENTIONS.items():
            sent = name in body or (name == "reasoning_effort" and self._settings.reasoning_effort)
            if sent and name not in _OURS and re.search(words, message, re.I):
                return "max_tokens" if name in _TOKEN_LIMITS else name
        return None

    def learn(self, request: Request, without: frozenset[str]) -> None:
        """A call has worked without these."""
        if request.json_schema:
            schema = digest(request.json_schema)
            if "json_schema" not in without:
                self._taken.add(schema)
            elif schema in self._taken:  # the server failed on one reply, not on the schema
                without -= {"json_schema"}
            else:
                self._schemas.add(schema)
        self._rejected |= without - {"json_schema"}
        # With one name of the token limit gone, the other still carries it.
        lost = without - _TOKEN_LIMITS | ({"max_tokens"} if without >= _TOKEN_LIMITS else set())
        for name in sorted(lost):
            if (key := f"{self._settings.model} {name}") not in self._warned:
                self._warned.add(key)
                instead = _INSTEAD.get(name, "the model's own default applies")
                log.warning("%s rejects %s, so %s.", self._settings.model, name, instead)

    def _names_the_effort(self, message: str) -> bool:
        """As in Gemini's "Thinking level MINIMAL is not supported", which lists no others."""
        effort = re.escape(self._settings.reasoning_effort or "")
        pattern = rf"(level|effort|value|support)\W{{1,3}}{effort}\b"
        return bool(effort and re.search(pattern, message, re.I))
