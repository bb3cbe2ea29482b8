"""Files that are fetched once and kept."""

import logging
import time
from http.client import HTTPException
from pathlib import Path
from typing import BinaryIO
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from filelock import FileLock

from vibesim.core.errors import InputError
from vibesim.core.seeds import digest
from vibesim.files.cache import cache_folder

log = logging.getLogger(__name__)

_ATTEMPTS = 3
_SILENCE_SECONDS = 30
_REPORT_SECONDS = 5


def download_path(url: str, name: str) -> Path:
    """Where a download is kept. It is there whole, or not at all."""
    return cache_folder("downloads") / digest(url)[:8] / name


def download(url: str, name: str) -> Path:
    try:
        path = download_path(url, name)
        if path.is_file():
            return path
        path.parent.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{error.filename}: {error.strerror}. Set VIBESIM_CACHE to a folder that you can write."
        ) from error
    with FileLock(f"{path}.lock"):
        if not path.is_file():
            log.info("Downloading %s", url)
            _fetch(url, path)
    return path


def _fetch(url: str, path: Path) -> None:
    partial = Path(f"{path}.part")
    for attempt in range(1, _ATTEMPTS + 1):
        try:
            with partial.open("wb") as target:
                _copy(url, target, path.name)
            partial.replace(path)
            return
        except (OSError, HTTPException, ValueError) as error:
            partial.unlink(missing_ok=True)
            if attempt == _ATTEMPTS or not _may_pass(error):
                cause = error if isinstance(error, HTTPError) else getattr(error, "reason", error)
                raise InputError(
                    f"cannot download {url}: {cause}. Try again, or fetch it another way "
                    f"and save it as {path}"
                ) from error
            time.sleep(0.2 * attempt**2)


def _may_pass(error: Exception) -> bool:
    if isinstance(error, HTTPError):
        return error.code == 429 or error.code >= 500
    return isinstance(error, HTTPException | ConnectionError)


def _copy(url: str, target: BinaryIO, name: str) -> None:
    request = Request(url, headers={"User-Agent": "vibesim"})
    with urlopen(request, timeout=_SILENCE_SECONDS) as response:
        size = int(response.headers.get("Content-Length") or 0)
        done, reported = 0, time.monotonic()
        while piece := response.read(1 << 18):
            # A proxy's log-in page must not be kept as the data.
            if not done and piece.lstrip()[:14].lower().startswith((b"<!doctype html", b"<html")):
                raise ValueError("the server sent a web page, not the file")
            done += target.write(piece)
            if time.monotonic() - reported > _REPORT_SECONDS:
                reported = time.monotonic()
                total = f" of {size / 1e6:,.0f}" if size else ""
                log.info("%s: %s%s MB", name, f"{done / 1e6:,.0f}", total)
        if done < size or not done:
            raise ConnectionError(f"the connection closed after {done:,} of {size:,} bytes")
