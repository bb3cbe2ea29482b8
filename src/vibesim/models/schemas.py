"""Fitting a JSON schema to what each provider accepts."""

from typing import Any

_BOUNDS = frozenset(
    "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf "  # noqa: SIM905
    "minLength maxLength minItems maxItems".split()
)
_BY_NAME = ("properties", "$defs")
_LISTS = ("anyOf", "oneOf", "allOf")


def is_strict(schema: dict[str, Any]) -> bool:
    """Whether OpenAI can enforce it: each object is closed, and requires all of its properties."""
    if schema.get("type") == "object" and (
        schema.get("additionalProperties") is not False
        or set(schema.get("required", ())) != set(schema.get("properties", ()))
    ):
        return False
    inner = [part for name in _BY_NAME for part in schema.get(name, {}).values()]
    inner += [part for name in _LISTS for part in schema.get(name, ())]
    return all(is_strict(part) for part in (*inner, schema.get("items")) if isinstance(part, dict))


def without_bounds(schema: Any) -> Any:
    """For Anthropic, which needs closed objects and takes bounds only as words."""
    if not isinstance(schema, dict):
        return schema
    fitted = {name: value for name, value in schema.items() if name not in _BOUNDS}
    if bounds := [f"{name} {value}" for name, value in schema.items() if name in _BOUNDS]:
        fitted["description"] = f"{schema.get('description', '')} ({', '.join(bounds)})".lstrip()
    for name, value in fitted.items():
        if name in _BY_NAME:
            fitted[name] = {key: without_bounds(part) for key, part in value.items()}
        elif name in _LISTS:
            fitted[name] = [without_bounds(part) for part in value]
        elif name == "items":
            fitted[name] = without_bounds(value)
    if schema.get("type") == "object":
        fitted["additionalProperties"] = False
    return fitted


def with_ranges(schema: dict[str, Any]) -> dict[str, Any]:
    """For Gemini, which takes an enum of strings only: a run of integers becomes its bounds."""
    if properties := schema.get("properties"):
        return schema | {"properties": {key: with_ranges(part) for key, part in properties.items()}}
    values = schema.get("enum") if schema.get("type") == "integer" else None
    if not values or len(set(values)) != max(values) - min(values) + 1:
        return schema
    rest = {name: value for name, value in schema.items() if name != "enum"}
    return rest | {"minimum": min(values), "maximum": max(values)}
