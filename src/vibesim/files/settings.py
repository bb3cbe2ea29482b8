"""Settings that people type, checked with errors that give the line and the fix."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from vibesim.core.errors import InputError, suggest
from vibesim.core.text import clip
from vibesim.files.text import read_text
from vibesim.files.yaml_text import Location, parse_yaml

MOST_YAML = 1_000_000
"""Characters."""

Model = TypeVar("Model", bound=BaseModel)

_KEYS = '"key: value" lines'
_WANTED = {
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "string": "text",
    "list": "a list, such as [a, b]",
    "tuple": "a list, such as [a, b]",
    "dict": _KEYS,
    "model": _KEYS,
}


@dataclass(frozen=True)
class Document:
    data: Any
    """None for an empty file."""
    name: str
    lines: Mapping[Location, int] = field(default_factory=dict)
    spellings: Mapping[Location, str] = field(default_factory=dict)

    @classmethod
    def of(cls, data: Mapping[str, Any], name: str) -> Self:
        """Settings that were given from Python."""
        return cls(dict(data), name)

    def place(self, loc: Location = ()) -> str:
        """Such as "study.yaml:7": the line of the key at `loc`, or of the nearest one above it."""
        if not self.lines:
            path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in loc)
            return self.name + path
        found: Location = ()
        for part in loc:
            if (*found, part) in self.lines:
                found = (*found, part)
        return f"{self.name}:{self.lines[found]}"

    def error(self, loc: Location, message: str) -> InputError:
        return InputError(f"{self.place(loc)}: {message}")

    def validate(self, model: type[Model], data: Any, loc: Location = ()) -> Model:
        """`data`, which stands at `loc` in the document, as a `model`."""
        try:
            checked = model.model_validate(data)
        except ValidationError as error:
            # A mistyped key also shows as a missing one, and each branch of a union fails apart.
            worst = max(
                error.errors(),
                key=lambda e: (
                    e["type"] == "extra_forbidden",
                    len(_typed(e, data)),
                    not e["type"].endswith("_type"),
                ),
            )
            at = (*loc, *_typed(worst, data))
            raise self.error(at, _explain(worst, model, at)) from None
        self._refuse_guesses(data, checked, loc)
        return checked

    def _refuse_guesses(self, given: Any, taken: Any, at: Location) -> None:
        """Pydantic would take true for 1, 3.10 for "3.1", and a blank base_url for none."""
        if at and self.spellings.get(at) == "" and taken is None:
            raise self.error(at, f"{_subject(at)} is empty. Give it a value, or remove the line.")
        if isinstance(given, bool) and type(taken) in (int, float):
            wanted = _WANTED[type(taken).__name__]
            raise self.error(at, f"{_subject(at)} is {json.dumps(given)}. Write {wanted}.")
        if isinstance(taken, str) and at in self.spellings and not isinstance(given, str):
            raise self.error(at, f"{self.spellings[at]} reads as a number. Put quotes around it.")
        if isinstance(given, Mapping) and isinstance(taken, BaseModel | Mapping):
            for key, value in dict(taken).items():
                self._refuse_guesses(given.get(key), value, (*at, key))
        elif isinstance(given, list) and isinstance(taken, list | tuple):
            for index, pair in enumerate(zip(given, taken, strict=False)):
                self._refuse_guesses(*pair, (*at, index))


def read_yaml(path: Path) -> Document:
    data, lines, spellings = parse_yaml(read_text(path, MOST_YAML), str(path))
    return Document(data, str(path), lines, spellings)


def _typed(error: ErrorDetails, data: Any) -> Location:
    """The error's location without the names that pydantic gives to the branches of a union."""
    found: list[str | int] = []
    for part in error["loc"]:
        in_list = isinstance(data, list | tuple) and isinstance(part, int) and part < len(data)
        if in_list or (isinstance(data, Mapping) and part in data):
            found.append(part)
            data = data[part]
    return tuple(found)


def _explain(error: ErrorDetails, model: type[BaseModel], at: Location) -> str:
    kind, value = error["type"], error["input"]
    if kind == "extra_forbidden":
        key = str(error["loc"][-1])
        return f'unknown key "{clip(key, 60)}". {suggest(key, _keys(model, error["loc"][:-1]))}'
    if kind == "missing":
        return f'the key "{error["loc"][-1]}" is missing. Add it.'
    if kind in ("value_error", "assertion_error"):
        message = str(error.get("ctx", {}).get("error", error["msg"]))
        return message if message.endswith((".", "?")) else message + "."
    shown = clip(json.dumps(value, ensure_ascii=False, default=str, skipkeys=True), 60)
    problem = f"{_subject(at)} is {'empty' if value is None else shown}."
    if kind in ("literal_error", "enum"):
        choices = error["ctx"]["expected"].replace(" or ", ", ").split(", ")
        return f"{problem} {suggest(str(value), (choice.strip(chr(39)) for choice in choices))}"
    family, _, how = kind.partition("_")
    if family in _WANTED and how in ("type", "parsing", "from_float", "attributes_type"):
        return f"{problem} Write {_WANTED[family]}."
    rule = error["msg"].partition(" should ")[2].replace(" after validation", "")
    return f"{problem} It must {rule}." if rule else f"{problem} {error['msg']}."


def _subject(at: Location) -> str:
    name = next((f'"{part}"' for part in reversed(at) if isinstance(part, str)), "the file")
    return f"an item of {name}" if at and isinstance(at[-1], int) else name


def _keys(model: type[BaseModel], loc: Location) -> set[str]:
    """The keys that may stand at a location."""
    models = [model]
    for part in loc:
        fields = [found for m in models for name, found in _fields(m).items() if name == part]
        if fields:
            models = [inner for annotation in fields for inner in _models(annotation)]
    return {name for m in models for name in _fields(m)}


def _fields(model: type[BaseModel]) -> dict[str, Any]:
    return {info.alias or name: info.annotation for name, info in model.model_fields.items()}


def _models(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models(argument)
