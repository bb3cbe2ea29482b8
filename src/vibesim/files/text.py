"""Text files, however they were saved."""

from pathlib import Path

from vibesim.core.errors import InputError


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from error
