"""What stays closed to an agent even inside a folder that it may read."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from vibesim.files.folder import CACHES
from vibesim.store.schema import DATABASE

# A folder under `read` can be a whole installation, which is too large to search every round.
_DEEPEST = 3


def hidden_paths(private: Sequence[Path], base: Path) -> list[Path]:
    """With the study's keys, and the repositories whose history may hold the tasks."""
    paths = [path.resolve() for path in private]
    histories = {folder / ".git" for path in paths for folder in path.parents}
    return [*paths, (base / ".env").resolve(), *sorted(filter(os.path.exists, histories))]


def runs_in(folders: Sequence[Path]) -> Iterator[Path]:
    """Any run holds its tasks' hidden tests and references, and an earlier one often lies near."""
    for folder in folders:
        for top, inner, names in os.walk(folder):
            if DATABASE in names:
                yield Path(top)
            deepest = len(Path(top).parts) - len(folder.parts) == _DEEPEST
            closed = deepest or DATABASE in names or "pyvenv.cfg" in names
            inner[:] = [] if closed else [name for name in inner if name not in CACHES]
