"""Measure what happens when a model works with a user for many rounds.

The names in `__all__` are the public API. Each is imported when first used, so that
`import vibesim` and `vibesim --help` stay fast.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from vibesim.core.errors import Fault, InputError

if TYPE_CHECKING:
    from vibesim.api.run import estimate, fork, run

_VERBS = {
    "run": "run",
    "estimate": "run",
    "fork": "run",
}

__all__ = ["Fault", "InputError", "estimate", "fork", "run"]


def __getattr__(name: str) -> Any:
    if name not in _VERBS:
        raise AttributeError(f"module 'vibesim' has no attribute {name!r}")
    return getattr(import_module(f"vibesim.api.{_VERBS[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
