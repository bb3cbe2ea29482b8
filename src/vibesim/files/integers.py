"""Whole numbers of more digits than Python turns to and from text."""

from decimal import Decimal

_PYTHONS_MOST = 4300
# Reading digits takes quadratic time.
_MOST_DIGITS = 100_000


def whole_number(digits: str) -> int | dict[str, str]:
    """A long one comes in the form of `core.values`, which can be printed and stored."""
    length = len(digits.lstrip("+-"))
    if length > _MOST_DIGITS:
        raise ValueError(
            f"a number has over {_MOST_DIGITS:,} digits. "
            'In a test, write it in hexadecimal, as {"$int": "0x1f"}.'
        )
    return int(digits) if length <= _PYTHONS_MOST else {"$int": hex(int(Decimal(digits)))}
