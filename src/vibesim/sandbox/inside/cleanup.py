"""Removing what a program left behind: processes and files."""

from __future__ import annotations

import os
import shutil
import signal
from contextlib import suppress


def end_descendants(child: int | None, whole_namespace: bool) -> None:
    if child is not None:
        with suppress(OSError):
            os.killpg(child, signal.SIGKILL)
    # Orphans become our children, so this goes on until none of any generation is left.
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0]:
                continue
            # Anywhere but in the first process of our own namespace, -1 means the user's all.
            targets = [-1] if whole_namespace and os.getpid() == 1 else _children(child)
            if not targets:
                return
            for target in targets:
                with suppress(OSError):
                    os.kill(target, signal.SIGKILL)
            os.waitpid(-1, 0)


def _children(known: int | None) -> list[int]:
    me = os.getpid()
    if not os.path.exists("/proc/self/stat"):
        return [] if known is None else [known]
    with suppress(OSError), open(f"/proc/self/task/{me}/children") as file:
        if listed := file.read().split():
            return [int(pid) for pid in listed]
    return [int(pid) for pid in os.listdir("/proc") if pid.isdigit() and _parent(pid) == me]


def _parent(pid: str) -> int | None:
    with suppress(OSError, IndexError), open(f"/proc/{pid}/stat", "rb") as file:
        return int(file.read().rpartition(b")")[2].split()[1])
    return None


def empty(folder: str) -> None:
    """Raises if anything stays."""
    os.chmod(folder, 0o700)
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            empty(entry.path)
            os.rmdir(entry.path)
        else:
            os.unlink(entry.path)


def remove(folder: str) -> None:
    with suppress(OSError, RecursionError):
        empty(folder)
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
