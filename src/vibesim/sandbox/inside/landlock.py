"""Landlock: which files a process may read and write, and whom it may signal."""

from __future__ import annotations

import os
import struct
from collections.abc import Iterator, Sequence

from vibesim.sandbox.inside import kernel

_CREATE, _ADD_RULE, _RESTRICT = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _LIST = 1, 2, 4, 8
_READ = _EXECUTE | _READ_FILE | _LIST
_ON_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | 1 << 14 | 1 << 15
_TCP, _SIGNALS_AND_ABSTRACT_SOCKETS = 3, 3
# How many file rights each version of Landlock knows.
_RIGHTS = {1: 13, 2: 14, 3: 15, 5: 16, 9: 17}

SCOPES_SIGNALS, GUARDS_UNIX_SOCKETS = 6, 9


def version() -> int:
    """0 where there is no Landlock."""
    try:
        return kernel.call("syscall", _CREATE, None, 0, 1)
    except OSError:
        return 0


def ruleset(
    readable: Sequence[str], writable: Sequence[str], private: Sequence[str], tcp: bool
) -> int:
    """A descriptor for `restrict`. Of two paths that hold one another, the inner one decides."""
    abi = version()
    everything = (1 << max(count for since, count in _RIGHTS.items() if since <= abi)) - 1
    handled = struct.pack(
        "3Q",
        everything,
        _TCP if abi >= 4 and not tcp else 0,
        _SIGNALS_AND_ABSTRACT_SOCKETS if abi >= SCOPES_SIGNALS else 0,
    )
    rules = kernel.call("syscall", _CREATE, handled, len(handled), 0)
    hidden = [os.path.realpath(path) for path in private]
    for paths, rights in ((readable, _READ), (writable, everything)):
        for root in {os.path.realpath(path) for path in paths}:
            for path, allowed in _around(root, rights, hidden):
                _allow(rules, path, allowed & everything)
    return rules


def restrict(rules: int) -> None:
    kernel.call("syscall", _RESTRICT, rules, 0)


def _around(path: str, rights: int, hidden: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Landlock can only allow, so a folder that holds something private is allowed piecemeal."""
    if path in hidden:
        return
    within = [each for each in hidden if each.startswith(path.rstrip("/") + "/")]
    if not any(map(os.path.lexists, within)):
        yield path, rights
        return
    # Python lists a folder to import from it.
    yield path, _LIST
    try:
        entries = [entry.path for entry in os.scandir(path) if not entry.is_symlink()]
    except OSError:
        return
    for entry in entries:
        yield from _around(entry, rights, within)


def _allow(rules: int, path: str, rights: int) -> None:
    try:
        handle = os.open(path, os.O_PATH | os.O_CLOEXEC)
    except OSError:
        return
    try:
        rights = rights if os.path.isdir(path) else rights & _ON_FILES
        if rights:
            kernel.call("syscall", _ADD_RULE, rules, 1, struct.pack("=Qi", rights, handle), 0)
    finally:
        os.close(handle)
