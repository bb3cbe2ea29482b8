"""Times of day, as minutes after midnight."""

import re

TIME = r"(?<![\d:])\d{1,2}(?::\d\d(?!\d)(?: ?[AaPp][Mm]\b)?| ?[AaPp][Mm]\b)"
"""Matches 14:30, 2:30PM and 2 pm."""


def minutes(time: str) -> int:
    found = re.fullmatch(r"(\d{1,2})(?::(\d\d))? ?([ap]m)?", time.strip().lower())
    if not found:
        raise ValueError(f'"{time}" is not a time such as 9:00AM')
    hour = int(found[1])
    if found[3]:
        hour = hour % 12 + (12 if found[3] == "pm" else 0)
    return hour * 60 + int(found[2] or 0)


def clock(time: int) -> str:
    return f"{time // 60:02}:{time % 60:02}"


def office_time(time: str) -> int:
    """With no AM or PM, 2:00 is in the afternoon."""
    value = minutes(time)
    return value + 12 * 60 if value < 7 * 60 and not time.lower().endswith("m") else value
