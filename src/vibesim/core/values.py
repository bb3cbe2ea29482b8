"""Python values as JSON, with nothing lost, and digests of those too large to keep.

What JSON lacks is an object with one key: {"$tuple": [1, 2]}, {"$float": "inf"}. The sandbox sends
this file to the Python that runs the tests, so it uses only the standard library of Python 3.9.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Set
from decimal import Decimal
from fractions import Fraction
from hashlib import sha256
from math import isfinite
from struct import Struct
from struct import error as StructError
from typing import Any

_WORD = 2**63
_TEXT = frozenset({str, bool, type(None)})
_NUMBERS = frozenset({int, float, bool})
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_MINUS_ZERO = Struct("<d").pack(-0.0)
# The top bytes of the doubles below 2**49, all of whose integers a double holds exactly.
_MODEST = bytes(byte for byte in range(256) if byte & 0x7F < 0x43)

to_json: Callable[[Any], str] = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_parse = json.JSONDecoder().raw_decode


class Opaque:
    """An object of the program's own. Only its description travels, and it equals nothing."""

    def __init__(self, description: str) -> None:
        self.description = str(description)

    def __repr__(self) -> str:
        return self.description


_DECODERS: dict[str, Callable[[Any], Any]] = {
    "$tuple": lambda items: tuple(map(decode, items)),
    "$set": lambda items: set(map(decode, items)),
    "$frozenset": lambda items: frozenset(map(decode, items)),
    "$dict": lambda pairs: {decode(key): decode(value) for key, value in pairs},
    "$int": lambda digits: int(digits, 16),
    "$float": float,
    "$complex": complex,
    "$bytes": bytes.fromhex,
    "$decimal": Decimal,
    "$fraction": lambda pair: Fraction(int(pair[0], 16), int(pair[1], 16)),
    "$object": Opaque,
}


def decode(data: Any) -> Any:
    kind = type(data)
    if kind is list:
        return [decode(item) for item in data]
    if kind is not dict:
        return data
    if len(data) == 1:
        [(tag, inner)] = data.items()
        if tag in _DECODERS:
            return _DECODERS[tag](inner)
    return {key: decode(value) for key, value in data.items()}


def is_storable(data: Any) -> bool:
    """Whether encoded data holds no opaque object, and no text that UTF-8 refuses."""
    text = json.dumps(data, ensure_ascii=False)
    return '{"$object":' not in text and not _SURROGATE.search(text)


def from_json(text: str) -> Any:
    data = _parse(text)[0]
    return decode(data) if '{"$' in text else data


def encode(value: Any) -> Any:
    """Plain data for a value. A subclass counts as its base, so its own `__eq__` has no say."""
    kind = type(value)
    if kind in _TEXT:
        return value
    if kind is int:
        # Hexadecimal takes linear time, and Python puts no limit on its digits.
        return value if -_WORD <= value < _WORD else {"$int": hex(value)}
    if kind is float:
        return value if isfinite(value) else {"$float": repr(value)}
    if kind is list:
        return _encode_items(value)
    if kind is tuple:
        return {"$tuple": _encode_items(value)}
    if kind is dict:
        if all(type(key) is str and key not in _DECODERS for key in value):
            return {key: encode(item) for key, item in value.items()}
        return {"$dict": [[encode(key), encode(item)] for key, item in value.items()]}
    return _encode_other(value)


def _encode_items(items: Any) -> list[Any]:
    if len(items) > 4:
        kinds = set(map(type, items))
        if kinds <= _TEXT or (kinds == {int} and min(items) >= -_WORD and max(items) < _WORD):
            return list(items)
    return [encode(item) for item in items]


_BASES: dict[type, Callable[[Any], Any]] = {
    int: int.__int__,
    float: float.__float__,
    str: str.__str__,
    list: list,
    tuple: tuple,
    dict: dict,
}


def _encode_other(value: Any) -> Any:
    kind = type(value)
    for base, convert in _BASES.items():
        if issubclass(kind, base):
            return encode(convert(value))
    if isinstance(value, Set):
        tag = "$frozenset" if kind is frozenset else "$set"
        return {tag: sorted(map(encode, value), key=to_json)}
    if isinstance(value, (bytes, bytearray)):
        return {"$bytes": bytes(value).hex()}
    if isinstance(value, complex):
        return {"$complex": repr(complex(value))}
    if kind is Decimal:
        return {"$decimal": str(value)}
    if kind is Fraction:
        return {"$fraction": [hex(value.numerator), hex(value.denominator)]}
    if isinstance(value, type) or kind.__module__.partition(".")[0] not in ("numpy", "sympy"):
        return {"$object": _describe(value)}
    if getattr(value, "is_Integer", False):
        return encode(int(value))
    item = value.item() if getattr(value, "shape", None) == () else value
    return {"$object": _describe(value)} if type(item) is kind else encode(item)


def _describe(value: Any) -> str:
    try:
        return _ADDRESS.sub("", repr(value))[:500]
    except Exception:
        return f"<{type(value).__name__}>"


def fingerprint(value: Any) -> str:
    """A digest that two values share when they are equal: [1, 2.0] and [True, 2] do."""
    hasher = sha256()
    _feed(value, hasher.update)
    return hasher.hexdigest()[:32]


def _feed(value: Any, update: Callable[[bytes], None]) -> None:
    kind = type(value)
    if kind is list or kind is tuple:
        update((b"l%d:" if kind is list else b"t%d:") % len(value))
        _feed_items(value, update)
    elif kind is str:
        update(b"s%d:" % len(value))
        update(value.encode("utf-8", "surrogatepass"))
    elif kind is int or kind is bool or (kind is float and value.is_integer()):
        whole = int(value)
        size = whole.bit_length() // 8 + 1
        update(b"i%d:" % size + whole.to_bytes(size, "little", signed=True))
    elif kind is set or kind is frozenset:
        update(f"set{sorted(map(fingerprint, value))}".encode())
    elif kind is dict:
        update(f"dict{sorted(map(fingerprint, value.items()))}".encode())
    elif kind in _LEAVES:
        update(to_json(encode(value)).encode() + b";")
    else:
        _feed(_plain(value), update)


_LEAVES = frozenset({float, type(None), bytes, complex, Opaque})
_PLAIN = _LEAVES | {str, int, bool, list, tuple, set, frozenset, dict}


def _plain(value: Any) -> Any:
    value = decode(encode(value))
    if type(value) not in (Decimal, Fraction):
        return value
    if value == int(value):
        return int(value)
    return float(value) if value == float(value) else Opaque(repr(value))


def _feed_items(items: Any, update: Callable[[bytes], None]) -> None:
    if items and isinstance(items[0], str) and (text := _joined(items)) is not None:
        update(b"texts%d:%s" % (len(text), text))
        return
    kinds = set(map(type, items))
    if not kinds <= _PLAIN:
        items = [item if type(item) in _PLAIN else _plain(item) for item in items]
        kinds = set(map(type, items))
    if kinds <= _NUMBERS and (doubles := _doubles(items, float in kinds)) is not None:
        update(b"numbers")
        update(doubles)
    else:
        for item in items:
            _feed(item, update)


def _joined(texts: Any) -> bytes | None:
    """The texts in one piece, or None if they could not be told apart again."""
    try:
        joined = "\0".join(texts).encode("utf-8", "surrogatepass")
    except TypeError:
        return None
    return joined if joined.count(0) == len(texts) - 1 else None


def _doubles(numbers: Any, has_floats: bool) -> bytes | None:
    """The numbers as doubles, or None if that could round one."""
    try:
        packed = Struct(f"<{len(numbers)}d").pack(*numbers)
    except (OverflowError, StructError):
        return None
    tops = packed[7::8]
    if tops.translate(None, _MODEST):
        return None
    if has_floats and b"\x80" in tops and _MINUS_ZERO in packed:
        return _doubles([number + 0.0 for number in numbers], False)
    return packed
