"""Natural Plan's own rules, with their quirks, so that `passed` compares with published figures.

The rules are those of the evaluation scripts in google-deepmind/natural-plan.
"""

import re
from datetime import datetime

from vibesim.tasks.plans.meeting import Outing

_TOTAL = re.compile(r"European cities for (\d+) days")
_RANGE = re.compile(r"(?<!\d)\d+-(\d+)")
_ROUTE = re.compile(r"(?=from (\w+) to (\w+))")
_SLOT = re.compile(r"(?<![A-Za-z])([A-Za-z]+), ([0-9]+):([0-9]+) - ([0-9]+):([0-9]+)")


def trip_stays(text: str) -> list[tuple[str, float]]:
    """Each city and its days. Numbers are floats, which take any number of digits."""
    total = last_day = None
    cities: list[str] = []
    days = [1.0]
    for line in text.split("\n"):
        if stated := _TOTAL.search(line):
            total = float(stated[1])
        if span := _RANGE.search(line):
            last_day = float(span[1])
            if last_day == total:
                break
        # Of several on a line, the last route counts, with the last day named before it.
        routes = list(_ROUTE.finditer(line))
        if routes and (named := re.findall(r"Day (\d+)", line[: routes[-1].start()])):
            cities += [routes[-1][2]] if cities else routes[-1].groups()
            days.append(float(named[-1]))
    if last_day is None:
        return []
    days.append(last_day)
    return [(city, days[index + 1] - days[index] + 1) for index, city in enumerate(cities)]


def calendar_slot(text: str) -> tuple[str, float, float] | None:
    """The first slot, in hours. Any minutes but "30" count as none."""
    found = _SLOT.search(text)
    if not found:
        return None
    start, end = (float(found[at]) + (found[at + 1] == "30") / 2 for at in (2, 4))
    return found[1], start, end


def meetings(outing: Outing, text: str) -> int:
    """How many friends are met before the first bad step. Lengths come from the task's data.

    The official script crashes on a place or a person that it does not know. Here that is a bad
    step like any other.
    """
    place, now = outing.place, outing.time
    met = set()
    for step in filter(None, map(str.strip, text.split("SOLUTION:", 1)[-1].split("."))):
        if step.startswith("You travel"):
            there = _between(step, "travel to ", " in")
            if there not in outing.travel.get(place, {}):
                break
            place, now = there, now + outing.travel[place][there]
        elif step.startswith("You wait"):
            until = _time(_between(step, "wait until ", "."))
            if until is None or until <= now:
                break
            now = until
        elif step.startswith("You meet"):
            name = _between(step, "meet ", " for")
            friend = outing.friends.get(name)
            if not friend or name in met or friend.place != place:
                break
            if not friend.arrives <= now <= friend.leaves - friend.minutes:
                break
            met.add(name)
            now += friend.minutes
        elif not step.startswith("You start"):
            break
    return len(met)


def _between(step: str, opener: str, closer: str) -> str:
    return step.partition(opener)[2].partition(opener)[0].partition(closer)[0].strip()


def _time(text: str) -> int | None:
    # AM and PM are read here, as strptime would want them in the machine's language.
    half = {"AM": 0, "PM": 12}.get(text[-2:].upper())
    try:
        time = datetime.strptime(text[:-2], "%I:%M")
    except ValueError:
        return None
    return None if half is None else (time.hour + half) * 60 + time.minute
