"""What differs between providers' APIs."""

from dataclasses import dataclass
from typing import Any, Protocol

from vibesim.core.model import Finish, Request


@dataclass(frozen=True)
class Usage:
    """Tokens as the provider counts them. `input` includes the cached ones."""

    input: int | None = None
    output: int | None = None
    cached: int | None = None
    cache_written: int | None = None
    cache_written_for_an_hour: int | None = None
    billed: float | None = None
    """US dollars, where the provider says what it charged."""
    tier: str | None = None
    speed: str | None = None


@dataclass(frozen=True)
class Completion:
    text: str = ""
    reasoning: str = ""
    finish: Finish = "stop"
    served: str | None = None
    usage: Usage = Usage()


class Api(Protocol):
    path: str

    def headers(self) -> dict[str, str]: ...

    def body(self, request: Request, without: frozenset[str]) -> dict[str, Any]:
        """The request's body, less the parameters that the model is known to reject."""

    def read(self, payload: dict[str, Any]) -> Completion:
        """Raises Failure where an HTTP 200 holds no reply."""


def tokens(within: Any, name: str) -> int | None:
    """A count, if it is there and makes sense."""
    found = within.get(name) if isinstance(within, dict) else None
    return int(found) if isinstance(found, int | float) and 0 <= found < 1e12 else None


def words(value: Any) -> str:
    return value if isinstance(value, str) else ""
