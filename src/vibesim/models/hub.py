"""Model files from Hugging Face, downloaded once."""

import logging
from pathlib import Path

from vibesim.core.errors import InputError

log = logging.getLogger(__name__)


def fetch(repository: str, name: str) -> Path:
    """One file. What is on disk is used as it is, so a later run needs no network."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        if isinstance(cached := try_to_load_from_cache(repository, name), str):
            return Path(cached)
        log.info("Downloading %s of %s", name, repository)
        return Path(hf_hub_download(repository, name))
    except Exception as error:
        raise _failure(repository, error) from error


def files_of(repository: str) -> list[str]:
    from huggingface_hub import model_info

    try:
        return [file.rfilename for file in model_info(repository).siblings or ()]
    except Exception as error:
        raise _failure(repository, error) from error


def _failure(repository: str, error: Exception) -> InputError:
    cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
    return InputError(
        f"{repository}: cannot download it from Hugging Face: {cause}. "
        "Check the name, the network and the free space; a gated model needs HF_TOKEN."
    )
