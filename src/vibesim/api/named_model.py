"""A model that an option names."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from vibesim.core.errors import InputError
from vibesim.core.model import ModelSettings
from vibesim.files.settings import Document, read_yaml

NamedModel = str | Path | Mapping[str, Any]
"""A model's name, or its settings as a mapping or a YAML file."""


def model_settings(named: NamedModel, option: str, base_url: str | None = None) -> ModelSettings:
    address = {"base_url": base_url} if base_url else {}
    if isinstance(named, Mapping):
        document = Document.of(named, option)
    elif isinstance(named, Path) or named.lower().endswith((".yaml", ".yml")):
        document = read_yaml(Path(named))
        if not isinstance(document.data, dict):
            raise InputError(f"{named}: this names no model. Write `model: ...` in it.")
    else:
        document = Document.of({"model": named}, option)
    return document.validate(ModelSettings, address | document.data)
