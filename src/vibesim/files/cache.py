"""Where downloads and other things that can be made again are kept."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str) -> Path:
    """A folder under $VIBESIM_CACHE, or under the user's cache folder."""
    root = os.environ.get("VIBESIM_CACHE")
    folder = (Path(root) if root else user_cache_path("vibesim")) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder
